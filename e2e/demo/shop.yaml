apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata:
      labels: {app: shop, app.kubernetes.io/version: $VERSION}
      annotations:
        sandbox.ballast.dev/start-delay: 500ms
        sandbox.ballast.dev/latency: 20ms
        sandbox.ballast.dev/error-rate: "$ERROR_RATE"
    spec:
      containers: [{name: app, image: "shop:$VERSION", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  guard: {retryOnStable: true}
  # The delays are short, so that old pods leave while requests are still being counted.
  drainSeconds: 5
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      steps:
      - setWeight: 20
      - pause: {duration: 2s}
      - setWeight: 50
      - pause: {}
