apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  args: [{name: window}]
  metrics:
  - name: shared
    provider:
      datadog: {apiVersion: v1, interval: "{{args.window}}", query: "sum:errors{*}", aggregator: "", secretRef: {}}
  - name: own
    provider:
      datadog: {query: "sum:errors{*}", secretRef: {name: keys, namespaced: true}}
  - name: signed
    provider:
      prometheus: {address: "https://aps-workspaces.eu-west-1.amazonaws.com/workspaces/ws-1", query: up, authentication: {oauth2: {}, sigv4: {region: eu-west-1}}}
