apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: app}
spec:
  replicas: 1
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      containers: [{name: app, image: "app:v1", ports: [{containerPort: 8080}]}]
  strategy:
    canary: {abortScaleDownDelaySeconds: 30, minPodsPerReplicaSet: 1, scaleDownDelayRevisionLimit: 2, analysis: {}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: late}
spec:
  rollbackWindow: {}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: late}
  template: {metadata: {creationTimestamp: null}, spec: {containers: []}}
  strategy:
    canary:
      analysis: {startingStep: 2, templates: [{templateName: errors}]}
      steps:
      - analysis: {templates: [{templateName: errors}], args: [{name: site, value: eu}, {name: spare, value: x}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: decimal}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}, creationTimestamp: null}
    spec:
      containers:
      - {name: app, image: "app:v1", resources: {requests: {cpu: 0.5}}, env: [{name: MODE, value: a}, {name: MODE, value: b}]}
  strategy:
    blueGreen: {activeService: app, prePromotionAnalysis: {}, postPromotionAnalysis: {templates: []}}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  args: [{name: site}]
  metrics:
  - name: errors
    provider:
      web: {url: "http://errors.example.org/{{args.site}}", timeoutSeconds: 0, authentication: {oauth2: {}, sigv4: {}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shared-step}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: app}
  strategy:
    canary:
      stableService: app
      canaryService: app-canary
      trafficRouting: {smi: {}}
      analysis: {startingStep: 1, templates: [{templateName: errors}]}
      steps:
      - {setCanaryScale: {replicas: 1, weight: 50}, pause: {}}
      - setWeight: 10
