apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  strategy:
    canary:
      stableService: shop
      canaryService: shop-canary
      trafficRouting:
        nginx: {stableIngress: shop, additionalIngressAnnotations: {canary: "true", canary-by-header: X-Canary}}
      steps:
      - setWeight: 5
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: cart}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  strategy:
    canary:
      pingPong: {pingService: cart-ping, pongService: cart-pong}
      trafficRouting:
        managedRoutes: [{name: browsers}]
        alb: {ingress: cart, rootService: cart, servicePort: 80}
      steps:
      - setCanaryScale: {replicas: 1}
      - setHeaderRoute: {name: browsers, match: [{headerName: User-Agent, headerValue: {exact: Mozilla*}}]}
