apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: pitwall
spec:
  fleetName: pitwall
  policy:
    type: Counter
    # In match slots: keep a server's worth free, with 2 to 50 servers.
    counter: {key: matches, bufferSize: 40, minCapacity: 80, maxCapacity: 2000}
  sync:
    type: FixedInterval
    fixedInterval: {seconds: 10}
