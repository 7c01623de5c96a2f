# The shop never gives a version more requests than the API does, and aborts with it. See docs/follows.md.
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: api}
spec:
  replicas: 2
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "api:v1", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [api.example.org], backendPort: 8080}
  strategy:
    canary:
      steps:
      - setWeight: 20
      - pause: {}
      - setWeight: 50
      - pause: {}
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  follows: [{name: api}]   # with no steps of its own, it moves as the API does
