# The Canary's Deployment is not here, and only one of the two has a namespace.
apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: shop-release, namespace: sales}
spec:
  targetRef: {kind: Deployment, name: shop}
  autoscalerRef: {name: shop}
  service: {port: 8080}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop, namespace: elsewhere}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
