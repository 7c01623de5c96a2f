apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: builtin}
spec:
  provider: istio
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: builtin}
  service: {port: 8080}
  analysis:
    interval: 1m
    threshold: 2
    stepWeight: 25
    maxWeight: 50
    metrics: [{name: request-success-rate, thresholdRange: {min: 99}}]
---
apiVersion: flagger.app/v1beta1
kind: Canary
metadata: {name: trial}
spec:
  provider: kubernetes
  metricsServer: http://127.0.0.1:9090
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: trial}
  service: {port: 8080}
  analysis:
    interval: 1m
    threshold: 2
    iterations: 5
    metrics: [{name: errors, query: trial_errors, thresholdRange: {max: 1}}]
