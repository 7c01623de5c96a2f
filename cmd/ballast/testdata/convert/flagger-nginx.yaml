apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  replicas: 2
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      containers: [{name: app, image: "app:v1", ports: [{containerPort: 8080}]}]
---
apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: app}
spec:
  provider: nginx
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: app}
  ingressRef: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: web}
  service: {port: 80, targetPort: 8080}
  analysis:
    interval: 10s
    iterations: 4
    mirror: true
    match: [{headers: {x-beta: {exact: "yes"}}}, {headers: {cookie: {exact: beta}}}, {headers: {x-team: {exact: qa}}}]
    metrics: [{name: request-success-rate, thresholdRange: {min: 99}, interval: 1m}]
