# A TrafficSplit divides the requests for the Service shop.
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
apiVersion: split.smi-spec.io/v1alpha2
kind: TrafficSplit
metadata:
  name: shop
spec:
  service: shop
  backends:
  - {service: shop-stable, weight: 100}
  - {service: shop-canary, weight: 0}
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
        smi:
          rootService: shop
      steps:
      - setWeight: 30
      - pause: {}
