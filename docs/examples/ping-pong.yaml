# Two Services of yours swap roles at each promotion. status.canary.stablePingPong says which is stable.
apiVersion: v1
kind: Service
metadata: {name: shop-ping}
spec: {ports: [{port: 80, targetPort: 8080}]}    # Ballast sets the selector
---
apiVersion: v1
kind: Service
metadata: {name: shop-pong}
spec: {ports: [{port: 80, targetPort: 8080}]}    # Ballast sets the selector
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  strategy:
    canary:
      pingPong: {pingService: shop-ping, pongService: shop-pong}
      steps:
      - setWeight: 50
      - pause: {}
