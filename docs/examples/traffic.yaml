# You set the weights, over any number of revisions: `ballast traffic shop latest 20`.
# A new template gets no requests until it is named here, and loses its pods after ten minutes without any.
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  traffic:
  - {revision: v1, weight: 100}
  lifecycle: {scaledownTTLSeconds: 600}
