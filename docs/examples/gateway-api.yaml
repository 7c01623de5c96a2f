# Testers reach the new version first, then 30% of all requests do, through an HTTPRoute.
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs: [{name: traefik}]
  hostnames: [shop.example.org]
  rules:
  - backendRefs:
    - {name: shop-stable, port: 80, weight: 100}
    - {name: shop-canary, port: 80, weight: 0}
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
        gatewayAPI:
          httpRoute: shop
      steps:
      - setCanaryScale: {replicas: 1}
      - setHeaderRoute:
          name: testers
          match: [{headerName: X-Group, headerValue: {prefix: test}}]
      - pause: {}
      - setCanaryScale: {matchTrafficWeight: true}
      - setWeight: 30
      - pause: {}
