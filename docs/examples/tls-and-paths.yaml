# An Ingress with a certificate and several paths. The Secret is yours or cert-manager's. See docs/skipper.md.
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  ingress:
    hosts: [shop.example.org]
    backendPort: 8080
    paths:
    - {path: /api, pathType: Prefix}
    - {path: /healthz, pathType: Exact}
    tls:
    - {hosts: [shop.example.org], secretName: shop-tls}
  strategy:
    canary:
      steps:
      - setWeight: 50
      - pause: {}
