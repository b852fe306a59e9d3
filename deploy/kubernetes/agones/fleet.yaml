apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: pitwall
spec:
  # The autoscaler sets `replicas`.
  scheduling: Packed
  # An upgrade leaves Allocated servers running. The matchmaker passes over those with this label,
  # so they empty, go back to Ready and are replaced.
  allocationOverflow:
    labels:
      pitwall-retiring: "true"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pitwall
    spec:
      ports:
        # Agones's default is UDP alone. This gives game-tcp and game-udp, on one port of the node.
        - {name: game, containerPort: 7777, portPolicy: Dynamic, protocol: TCPUDP}
        - {name: web, containerPort: 7780, portPolicy: Dynamic, protocol: TCP}
        # Only at the pod's own address.
        - {name: admin, containerPort: 9777, portPolicy: None, protocol: TCP}
      counters:
        matches: {count: 0, capacity: 24} # As PITWALL_MAX_MATCHES.
      health: {initialDelaySeconds: 30, periodSeconds: 5, failureThreshold: 3}
      eviction: {safe: Always}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: pitwall
            app.kubernetes.io/component: fleet
        spec:
          # Longer than drain_grace_s and delivery_wait_s together.
          terminationGracePeriodSeconds: 600
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: pitwall
              image: pitwall
              envFrom:
                - secretRef: {name: pitwall-settings}
              env:
                - {name: PITWALL_AGONES, value: "true"}
                - {name: PITWALL_MAX_MATCHES, value: "24"}
                - {name: PITWALL_SIGNING_KEY, value: /etc/pitwall/keys/signing.key}
                - {name: PITWALL_LOG_FORMAT, value: json}
                - {name: PITWALL_DRAIN_GRACE_S, value: "480"}
                - {name: PITWALL_DELIVERY_WAIT_S, value: "90"}
                - {name: PITWALL_KEEP_REPLAYS_BYTES, value: "1000000000"}
                # The disk dies with the pod, so it does not start without somewhere to upload to.
                - name: PITWALL_UPLOAD_URL
                  valueFrom:
                    secretKeyRef: {name: pitwall-settings, key: PITWALL_UPLOAD_URL}
              resources:
                requests: {cpu: "1", memory: 512Mi, ephemeral-storage: 2Gi}
                limits: {cpu: 1400m, memory: 512Mi}
              securityContext:
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: data, mountPath: /var/lib/pitwall}
                - {name: keys, mountPath: /etc/pitwall/keys, readOnly: true}
          volumes:
            - name: data
              emptyDir: {}
            - name: keys
              secret: {secretName: pitwall-keys, defaultMode: 0440}
