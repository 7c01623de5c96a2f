apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1", envFrom: [{configMapRef: {name: settings}}]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  rules:
  - host: shop.example.org
    http:
      paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}]
---
apiVersion: flagger.app/v1beta1
kind: MetricTemplate
metadata: {name: restarts}
spec:
  provider: {type: prometheus, address: "http://prometheus.example.org", secretRef: {name: login}, headers: {X-Scope-OrgID: [sales]}}
  query: sum(restarts{pod=~"{{ target }}-[0-9a-z]+-[0-9a-z]+"})
---
apiVersion: flagger.app/v1beta1
kind: MetricTemplate
metadata: {name: orders}
spec:
  provider: {type: datadog}
  query: sum:orders{*}
---
apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  ingressRef: {name: shop}
  service: {port: 80, targetPort: 8080}
  canaryAnalysis:
    interval: 5s
    stepWeights: [10]
    stepWeightPromotion: 50
    mirror: true
    soak: 1h
    alerts: [{name: team, providerRef: {name: slack}}]
    metrics:
    - {name: request-duration, thresholdRange: {max: 500}}
    - {name: restarts, templateRef: {name: restarts}, threshold: 1}
    - {name: orders, templateRef: {name: orders}}
    - {name: elsewhere, templateRef: {name: elsewhere}}
    - {name: inline, query: errors}
    webhooks:
    - {name: may-start, type: confirm-rollout, url: "http://gate.example.org"}
    - {name: smoke, type: pre-rollout, url: "http://tests.example.org"}
    - {name: stop, type: rollback, url: "http://gate.example.org"}
    - {name: chat, type: event, url: "http://chat.example.org"}
