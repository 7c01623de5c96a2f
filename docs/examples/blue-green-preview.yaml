# preview.example.org shows the new version until you promote it, and the stable one between releases.
apiVersion: v1
kind: Service
metadata: {name: shop-preview}
spec:
  ports: [{port: 8080}]   # Ballast sets the selector
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  routegroup:
    hosts: [shop.example.org, preview.example.org]
    backendPort: 8080
    additionalBackends:
    - {name: preview, type: service, serviceName: shop-preview, servicePort: 8080}
    routes:
    - pathSubtree: /
    - pathSubtree: /
      predicates: ['Host("^preview[.]")']
      backends: [{backendName: preview}]
  strategy:
    blueGreen:
      previewService: shop-preview
      autoPromotionEnabled: false
