apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: guarded}
spec:
  replicas: 4
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  guard: {}
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: analysed}
spec:
  replicas: 10
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  strategy:
    canary:
      analysis:
        templates: [{templateName: errors}, {templateName: elsewhere}]
        args: [{name: team, value: shop}]
      steps: [{setWeight: 100}, {pause: {duration: 5m}}]
---
apiVersion: ballast.dev/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  metrics:
  - {name: errors, initialDelay: 1m, interval: 30s, count: 20, provider: {web: {url: "http://errors.example.org"}}}
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: batches}
spec:
  replicas: 1
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  routegroup: {hosts: [shop.example.org], backendPort: 8080}
  guard: {}
  strategy:
    batches: {numBatches: 2}
