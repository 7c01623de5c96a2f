# A plugin does the routing. The controller needs --traffic-router-plugin ballast/recorder=PATH.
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
        plugins:
          ballast/recorder: {"dir":"/tmp/shop"}
      steps:
      - setWeight: 30
      - setHeaderRoute:
          name: testers
          match: [{headerName: X-Group, headerValue: {prefix: test}}]
      - pause: {}
      - setWeight: 60
      - pause: {}
