apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{name: web, containerPort: 8080}]}]
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80, targetPort: web, nodePort: 30080}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations: {zalando.org/skipper-filter: compress(), meta.helm.sh/release-name: shop}
spec:
  ingressClassName: skipper
  tls: [{hosts: [shop.example.org], secretName: shop-tls}]
  rules:
  - host: shop.example.org
    http:
      paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {name: http}}}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop-admin}
spec:
  rules:
  - host: admin.example.org
    http:
      paths: [{path: /, pathType: Prefix, backend: {service: {name: shop, port: {name: http}}}}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: shop}
spec:
  minReplicas: 3
  maxReplicas: 8
  targetCPUUtilizationPercentage: 60
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
