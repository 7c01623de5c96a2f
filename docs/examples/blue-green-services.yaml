# Blue-green without a router. One pod of a new version is behind shop-preview until `ballast promote shop`.
apiVersion: v1
kind: Service
metadata: {name: shop}
spec: {ports: [{port: 80, targetPort: 8080}]}    # Ballast sets the selector
---
apiVersion: v1
kind: Service
metadata: {name: shop-preview}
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
  strategy:
    blueGreen:
      activeService: shop
      previewService: shop-preview
      previewReplicaCount: 1
      autoPromotionEnabled: false
      activeMetadata: {labels: {role: active}}
      previewMetadata: {labels: {role: preview}}
