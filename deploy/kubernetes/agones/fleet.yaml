apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: pitwall
spec:
  # The autoscaler sets `replicas`.
  # To scale down, it subtracts servers in this order, Allocated or not. Under Packed it could begin
  # with full or retiring ones, see no loss of free slots, and so delete the servers that have room.
  scheduling: Distributed
  priorities:
    - {type: Counter, key: matches, order: Descending} # Most free slots first.
  # An upgrade or a scale-down leaves Allocated servers running. One that gets this label gives up
  # its free slots, so that the autoscaler replaces them, and exits when it is empty.
  allocationOverflow:
    labels:
      pitwall-retiring: "true"
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pitwall
      annotations:
        pitwall-secrets: "" # apply.sh fills this in.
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
      # Not Always: the cluster autoscaler would kill the pod after 10 minutes, whatever its grace period.
      eviction: {safe: OnUpgrade}
      template:
        metadata:
          labels:
            app.kubernetes.io/name: pitwall
            app.kubernetes.io/component: fleet
        spec:
          # A pod exits as soon as its races are over and delivered. 24 hours outlast the longest on a built-in track.
          terminationGracePeriodSeconds: 172800
          enableServiceLinks: false
          # Keeps pods on few nodes, as Packed would.
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    topologyKey: kubernetes.io/hostname
                    labelSelector:
                      matchLabels: {agones.dev/role: gameserver}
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
                # Half of the grace period for races. What is undelivered dies with the pod's disk, so
                # the other half is for a store or a backend that is down.
                - {name: PITWALL_DRAIN_GRACE_S, value: "86400"}
                - {name: PITWALL_DELIVERY_WAIT_S, value: "86100"}
                # Two scrapes, by which PitwallDown tells a stop from a crash.
                - {name: PITWALL_DRAIN_LINGER_S, value: "35"}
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
