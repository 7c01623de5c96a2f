apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
      - name: app
        image: localhost/shop:v1
        ports: [{containerPort: 8080}]
        readinessProbe:
          httpGet: {path: /, port: 8080}
          periodSeconds: 1
          timeoutSeconds: 10
  {{.Route}}: {hosts: [{{.Host}}], backendPort: 8080}
  strategy:
    canary:
      # Shorter than a download, so that pods are told to stop in the middle of one.
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      steps:
      - setWeight: 50
      - pause: {}
