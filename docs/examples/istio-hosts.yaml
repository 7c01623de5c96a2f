# A VirtualService splits between two Services, with a header route and a mirror.
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80, targetPort: 8080}]
---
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
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: shop
spec:
  hosts: [shop]
  http:
  - name: primary
    timeout: 10s
    route:
    - {destination: {host: shop-stable}, weight: 100}
    - {destination: {host: shop-canary}, weight: 0}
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
        istio:
          virtualService: {name: shop, routes: [primary]}
      steps:
      - setWeight: 30
      - setHeaderRoute:
          name: testers
          match: [{headerName: X-Group, headerValue: {prefix: test}}]
      - setMirrorRoute:
          name: reads
          percentage: 10
          match: [{method: {exact: GET}, path: {prefix: /api}}]
      - pause: {}
