apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{name: web, containerPort: 8080}]}]
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80, targetPort: web, nodePort: 30080}]
---
apiVersion: zalando.org/v1
kind: RouteGroup
metadata: {name: front}
spec:
  hosts: [shop.example.org]
  backends:
  - {name: app, type: service, serviceName: shop, servicePort: 80, algorithm: random}
  - {name: refuse, type: shunt}
  defaultBackends: [{backendName: refuse}]
  routes:
  - {pathSubtree: /admin, filters: [status(403)]}
  - {pathSubtree: /, backends: [{backendName: app}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: shop}
spec:
  scaleTargetRef: {name: shop}
