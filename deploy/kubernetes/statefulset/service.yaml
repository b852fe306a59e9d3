# Gives each server's admin port a name: pitwall-0.pitwall:9777.
apiVersion: v1
kind: Service
metadata:
  name: pitwall
spec:
  clusterIP: None
  # A server that drains is not ready, and must still answer for the matches that it has.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: pitwall
    app.kubernetes.io/component: statefulset
  ports:
    - {name: admin, port: 9777}
---
# Leads to any server that takes new matches.
apiVersion: v1
kind: Service
metadata:
  name: pitwall-ready
spec:
  selector:
    app.kubernetes.io/name: pitwall
    app.kubernetes.io/component: statefulset
  ports:
    - {name: admin, port: 9777}
