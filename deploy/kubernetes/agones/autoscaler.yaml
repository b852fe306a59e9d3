apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: pitwall
spec:
  fleetName: pitwall
  policy:
    type: Counter
    # In match slots: keep a server's worth free, with 2 to 50 servers.
    counter: {key: matches, bufferSize: 24, minCapacity: 48, maxCapacity: 1200}
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
