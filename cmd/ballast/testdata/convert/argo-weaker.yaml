apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  strategy:
    canary:
      analysis: {startingStep: 2, templates: [{templateName: errors}]}
      steps:
      - plugin: {name: example/approval}
      - setWeight: 20
      - experiment:
          duration: 5m
          templates: [{name: new, specRef: canary, service: {name: shop-trial}}]
          analyses: [{name: errors, templateName: errors}]
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  metrics:
  - name: errors
    failureCondition: result == "bad"
    graceLimit: 3
    provider:
      web: {url: "http://errors.example.org", jsonPath: "{$.sites[*].state}"}
