apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  tls:
  - {hosts: [shop.example.org, shop.example.com], secretName: shop-tls}
  - {hosts: ["*.example.org"], secretName: wildcard}
  rules:
  - host: shop.example.org
    http:
      paths:
      - &api {path: /api, pathType: Prefix, backend: {service: {name: shop, port: {number: 80}}}}
      - &up {path: /up, pathType: Exact, backend: {service: {name: shop, port: {number: 80}}}}
  - host: shop.example.com
    http:
      paths: [*up, *api]
---
apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: shop}
spec:
  provider: skipper
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  ingressRef: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
  service: {port: 80, targetPort: 8080}
  skipAnalysis: true
