# Two Services of yours follow the stable and the new revision, for tests and for callers inside the cluster.
apiVersion: v1
kind: Service
metadata: {name: shop-stable}
spec: {ports: [{port: 80, targetPort: 8080}]}    # Ballast sets the selector
---
apiVersion: v1
kind: Service
metadata: {name: shop-canary}
spec: {ports: [{port: 80, targetPort: 8080}]}    # Ballast sets the selector
---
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
  strategy:
    canary:
      stableService: shop-stable
      canaryService: shop-canary
      steps:
      - setWeight: 50
      - pause: {}
