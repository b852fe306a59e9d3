apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pitwall
spec:
  serviceName: pitwall
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: pitwall
      app.kubernetes.io/component: statefulset
  template:
    metadata:
      labels: *labels
      annotations:
        pitwall-secrets: "" # apply.sh fills this in.
        # The cluster autoscaler would kill the pod after 10 minutes, whatever its grace period.
        cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
    spec:
      # A pod exits as soon as its races have moved or ended. 48 hours outlast the longest on a built-in track.
      terminationGracePeriodSeconds: 172800
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: pitwall
          image: pitwall
          envFrom:
            - secretRef: {name: pitwall-settings}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: PITWALL_PUBLIC_HOST
              valueFrom:
                fieldRef: {fieldPath: status.hostIP}
            # A pod that drains gives its matches to any that is ready, and then to that one alone.
            # If the nodes' addresses are private, that needs PITWALL_MOVE_TO_PRIVATE too.
            - {name: PITWALL_MOVE_TO, value: "http://pitwall-ready:9777"}
            - {name: PITWALL_PUBLIC_ADMIN, value: "http://$(POD_NAME).pitwall:9777"}
            - {name: PITWALL_SIGNING_KEY, value: /etc/pitwall/keys/signing.key}
            - {name: PITWALL_LOG_FORMAT, value: json}
            # Just short of the grace period, so that even a longer race is sealed and delivered.
            - {name: PITWALL_DRAIN_GRACE_S, value: "172500"}
            - {name: PITWALL_DELIVERY_WAIT_S, value: "90"}
            # Two scrapes, by which PitwallDown tells a stop from a crash.
            - {name: PITWALL_DRAIN_LINGER_S, value: "35"}
          # A ticket is for one server, so players go straight to its node: one pod to a node.
          ports:
            - {name: game-tcp, containerPort: 7777, hostPort: 7777, protocol: TCP}
            - {name: game-udp, containerPort: 7777, hostPort: 7777, protocol: UDP}
            - {name: web, containerPort: 7780, hostPort: 7780}
            - {name: admin, containerPort: 9777}
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 3
            # A hung thread never ends a drain.
            terminationGracePeriodSeconds: 30
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/pitwall}
            - {name: keys, mountPath: /etc/pitwall/keys, readOnly: true}
      volumes:
        - name: keys
          secret: {secretName: pitwall-keys, defaultMode: 0440}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pitwall
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: pitwall
      app.kubernetes.io/component: statefulset
