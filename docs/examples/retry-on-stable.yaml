# A bad version costs no read: stable answers each GET and HEAD that it fails, until the guard has withdrawn it. See docs/guard.md.
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: catalog}
spec:
  replicas: 4
  selector: {matchLabels: {app: catalog}}
  template:
    metadata: {labels: {app: catalog}}
    spec:
      containers: [{name: app, image: "catalog:v1", ports: [{containerPort: 8080}]}]
  ingress:
    hosts: [catalog.example.org]
    backendPort: 8080
    metadata:
      annotations:
        # Without a timeout, a version that hangs gives no 5xx to retry.
        zalando.org/skipper-filter: backendTimeout("5s")
  guard: {retryOnStable: true}
  strategy:
    canary:
      steps:
      - setWeight: 10
      - pause: {duration: 5m}
      - setWeight: 50
      - pause: {duration: 5m}
