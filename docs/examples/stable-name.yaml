# Callers inside the cluster reach the stable revision at http://shop, through a Service that Ballast owns.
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
  service:
    stableName: shop
    ports: [{name: http, port: 80, targetPort: 8080}]
  ingress: {hosts: [shop.example.org], backendPort: 80}
  strategy:
    canary:
      steps:
      - setWeight: 50
      - pause: {}
