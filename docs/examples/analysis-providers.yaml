# One question, the new revision's error rate, put to each provider. Keep the metric for yours, and create its Secret:
#   kubectl create secret generic datadog --from-literal=api-key=... --from-literal=app-key=...
#   kubectl create secret generic newrelic --from-literal=personal-api-key=... --from-literal=account-id=...
#   kubectl create secret generic aws --from-literal=AWS_ACCESS_KEY_ID=... --from-literal=AWS_SECRET_ACCESS_KEY=...
# Your application's metrics must carry the pod's label rollouts-pod-template-hash, here as "revision".
apiVersion: ballast.dev/v1alpha1
kind: AnalysisTemplate
metadata:
  name: error-rate
spec:
  args:
  - name: hash
  metrics:
  - name: datadog
    initialDelay: 5m
    successCondition: result < 0.01
    provider:
      datadog:
        apiVersion: v2
        interval: 5m
        aggregator: sum
        queries:
          errors: sum:shop.errors{revision:{{args.hash}}}.as_count()
          requests: sum:shop.requests{revision:{{args.hash}}}.as_count()
        formula: default_zero(errors) / requests
  - name: new-relic
    initialDelay: 5m
    successCondition: result.requests > 0 && result.errorPercent < 1
    provider:
      newRelic:
        query: >
          FROM Transaction SELECT count(*) AS requests, percentage(count(*), WHERE error IS true) AS errorPercent
          WHERE revision = '{{args.hash}}' SINCE 5 minutes ago
  - name: cloudwatch
    initialDelay: 5m
    successCondition: all(result[0].Values, {# < 0.01})
    provider:
      cloudWatch:
        region: eu-central-1
        interval: 5m
        metricDataQueries:
        - {id: rate, expression: "FILL(errors, 0) / requests"}
        - id: errors
          returnData: false
          metricStat:
            metric: {namespace: shop, metricName: errors, dimensions: [{name: revision, value: "{{args.hash}}"}]}
            period: 60
            stat: Sum
        - id: requests
          returnData: false
          metricStat:
            metric: {namespace: shop, metricName: requests, dimensions: [{name: revision, value: "{{args.hash}}"}]}
            period: 60
            stat: Sum
  - name: amazon-prometheus
    initialDelay: 5m
    successCondition: result[0] < 0.01
    provider:
      prometheus:
        address: https://aps-workspaces.eu-central-1.amazonaws.com/workspaces/ws-example
        query: shop:error_rate{revision="{{args.hash}}"}
        authentication:
          sigv4: {region: eu-central-1}
  - name: web
    initialDelay: 5m
    successCondition: result < 0.01
    provider:
      web:
        url: https://quality.example.org/errors?revision={{args.hash}}&from={{times.from}}&to={{times.to}}
        times:
        - {name: from, at: 'now() - duration("5m")'}
        - {name: to, at: now()}
        jsonPath: "{$.rate}"
---
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
      - name: app
        image: shop:v1
        ports: [{containerPort: 8080}]
  ingress:
    hosts: [shop.example.org]
    backendPort: 8080
  strategy:
    canary:
      steps:
      - setWeight: 20
      - analysis:
          templates: [{templateName: error-rate}]
          args:
          - {name: hash, valueFrom: {podTemplateHashValue: Latest}}
