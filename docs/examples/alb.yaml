# Testers reach the new version first, then 30% of all requests do, through an AWS Application Load Balancer.
apiVersion: v1
kind: Service
metadata:
  name: shop-ping
spec:    # Ballast sets the selector
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: shop-pong
spec:    # Ballast sets the selector
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations:    # Ballast adds alb.ingress.kubernetes.io/actions.shop
    alb.ingress.kubernetes.io/target-type: ip
spec:
  ingressClassName: alb
  rules:
  - host: shop.example.org
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: shop, port: {name: use-annotation}}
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
      pingPong: {pingService: shop-ping, pongService: shop-pong}
      trafficRouting:
        alb:
          ingress: shop
          rootService: shop
          servicePort: 80
      steps:
      - setCanaryScale: {replicas: 1}
      - setHeaderRoute:
          name: testers
          match: [{headerName: X-Group, headerValue: {prefix: test}}]
      - pause: {}
      - setCanaryScale: {matchTrafficWeight: true}
      - setWeight: 30
      - pause: {}
