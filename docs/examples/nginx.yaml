# Testers reach the new version first, then 30% of all requests do, through the canary Ingress that Ballast writes for nginx.
apiVersion: v1
kind: Service
metadata:
  name: shop-stable
spec:    # Ballast sets the selector
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: shop-canary
spec:    # Ballast sets the selector
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  ingressClassName: nginx
  rules:
  - host: shop.example.org
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: shop-stable, port: {number: 80}}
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
        ports: [{name: http, containerPort: 8080}]
  strategy:
    canary:
      stableService: shop-stable
      canaryService: shop-canary
      trafficRouting:
        nginx:
          stableIngress: shop
      steps:
      - setCanaryScale: {replicas: 1}
      - setHeaderRoute:
          name: testers
          match: [{headerName: X-Group, headerValue: {prefix: test}}]
      - pause: {}
      - setCanaryScale: {matchTrafficWeight: true}
      - setWeight: 30
      - pause: {}
