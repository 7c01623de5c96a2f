# A canary that goes on only if at least 99% of its requests succeed, by Skipper's metrics in Prometheus.
apiVersion: ballast.dev/v1alpha1
kind: AnalysisTemplate
metadata:
  name: success-rate
spec:
  args:
  - name: hash
  - {name: prometheus, value: "http://prometheus.monitoring:9090"}
  metrics:
  - name: success-rate
    interval: 30s
    count: 3
    successCondition: result[0] >= 0.99
    onNoData: Wait
    provider:
      prometheus:
        address: "{{args.prometheus}}"
        # The id of an Ingress's route ends in the revision's hash. For a RouteGroup, see analysis-routegroup.yaml.
        query: |
          (sum(rate(skipper_serve_route_duration_seconds_count{route=~".*_{{args.hash}}", code!~"5.."}[1m])) or vector(0))
          / sum(rate(skipper_serve_route_duration_seconds_count{route=~".*_{{args.hash}}"}[1m]))
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
      - name: app
        image: shop:v1
        ports: [{containerPort: 8080}]
  ingress:
    hosts: [shop.example.org]
    backendPort: 8080
  strategy:
    canary:
      steps:
      - setWeight: 20
      - analysis:
          templates: [{templateName: success-rate}]
          args:
          - {name: hash, valueFrom: {podTemplateHashValue: Latest}}
