# A canary on a RouteGroup that goes on only if at least 99% of its requests succeed, by Skipper's metrics. The template
# works on an Ingress too. Prometheus must scrape the Skippers, and the controller with honor_labels.
apiVersion: ballast.dev/v1alpha1
kind: AnalysisTemplate
metadata:
  name: success-rate
spec:
  args:
  - name: hash
  - {name: namespace, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
  - {name: rollout, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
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
        # A route counts once it has been the revision's for the whole minute, and 10 s more for Skipper's poll.
        # A read that stable had to answer for it (via="retry") is no success.
        query: |
          (sum(rate(skipper_serve_route_duration_seconds_count{code!~"5.."}[1m]) and on (route)
            time() - ballast_revision_route_start_time_seconds{namespace="{{args.namespace}}", rollout="{{args.rollout}}", revision="{{args.hash}}", via!="retry"} > 70
          ) or vector(0))
          / sum(rate(skipper_serve_route_duration_seconds_count[1m]) and on (route)
            time() - ballast_revision_route_start_time_seconds{namespace="{{args.namespace}}", rollout="{{args.rollout}}", revision="{{args.hash}}"} > 70
          )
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
  routegroup:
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
