apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1"}]
  strategy:
    canary:
      stableService: shop
      canaryService: shop-canary
      trafficRouting:
        ambassador: {mappings: [shop]}
      steps:
      - setWeight: 5
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterAnalysisTemplate
metadata: {name: errors}
spec:
  metrics:
  - name: errors
    provider:
      graphite: {query: "sumSeries(errors.*)"}
