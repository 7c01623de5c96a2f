# An autoscaler of yours, or KEDA, scales the Rollout as it would a Deployment.
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:    # without replicas, which the autoscaler sets
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop, app.kubernetes.io/version: v1}}
    spec:
      containers:
      - name: app
        image: shop:v1
        ports: [{containerPort: 8080}]
        resources: {requests: {cpu: 100m}}
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  strategy:
    canary:
      steps:
      - setWeight: 10
      - pause: {}
      - setWeight: 65
      - pause: {}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop}
spec:
  scaleTargetRef: {apiVersion: ballast.dev/v1alpha1, kind: Rollout, name: shop}
  minReplicas: 2
  maxReplicas: 50
  metrics:
  - type: Resource
    resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}
