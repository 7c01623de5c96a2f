apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1"}]
  strategy:
    blueGreen:
      activeService: shop-active
      previewService: shop-preview
      prePromotionAnalysis: {templates: [{templateName: smoke}]}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  metrics: [{name: up, provider: {web: {url: "http://shop-preview/up"}}}]
---
apiVersion: v1
kind: Service
metadata: {name: shop-active}
spec:
  selector: {app: shop, rollouts-pod-template-hash: 5f6b48d9cc}
  ports: [{port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  rules: [{host: shop.example.org, http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: shop-active, port: {number: 8080}}}}]}}]
