# Lists the pods for Prometheus.
apiVersion: v1
kind: Service
metadata:
  name: pitwall
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: pitwall
  ports:
    - {name: admin, port: 9777}
