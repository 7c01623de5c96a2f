# `ballast restart shop` sets restartAt. Older pods are then evicted, each after its replacement is ready,
# as far as the budget allows.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: shop}}}
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  restartAt: "2026-01-01T00:00:00Z"
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  strategy:
    canary:
      maxUnavailable: 0
      steps:
      - setWeight: 50
      - pause: {}
