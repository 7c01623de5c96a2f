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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: other-router}
spec:
  ingressClassName: nginx
  rules: [{host: a.example.org, http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: shop, port: {number: 80}}}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shared}
spec:
  rules:
  - host: b.example.org
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}
      - {path: /blog, pathType: Prefix, backend: {service: {name: blog, port: {number: 80}}}}
---
apiVersion: zalando.org/v1
kind: RouteGroup
metadata: {name: split}
spec:
  hosts: [c.example.org]
  backends: [{name: a, type: service, serviceName: shop, servicePort: 80}, {name: b, type: service, serviceName: blog, servicePort: 80}]
  defaultBackends: [{backendName: a, weight: 1}, {backendName: b, weight: 1}]
