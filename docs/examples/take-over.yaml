# The Service shop serves today, behind an Ingress for shop.example.org. Its pods stand as stable for the first release.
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
  takeOver: {serviceName: shop, servicePort: 80}
  ingress:
    hosts: [shop.example.org]
    backendPort: 8080
    paths: [{path: /, pathType: Prefix}] # as in the old Ingress
  guard: {retryOnStable: true}
  strategy:
    canary:
      steps:
      - setWeight: 10
      - pause: {duration: 5m}
      - setWeight: 50
      - pause: {}
