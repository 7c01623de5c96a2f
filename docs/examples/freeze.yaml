# No release in production over the weekend, and none of the checkout team's during the sale. See docs/freezes.md.
apiVersion: ballast.dev/v1alpha1
kind: Freeze
metadata: {name: weekend}
spec:
  reason: nobody is at work
  namespaceSelector: {matchLabels: {stage: production}}
  schedules:
  - {cron: "0 16 * * FRI", duration: 64h, timeZone: Europe/Berlin}
---
apiVersion: ballast.dev/v1alpha1
kind: Freeze
metadata: {name: sale}
spec:
  reason: the big sale
  namespaceSelector: {matchLabels: {stage: production}}
  selector: {matchLabels: {team: checkout}}
  until: "2099-12-01T00:00:00Z"
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata:
  name: shop
  labels: {team: checkout}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  strategy:
    canary:
      steps:
      - setWeight: 20
      - pause: {}
