apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: 2
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      containers:
      - name: app
        image: {{ quote .Values.image }}
        ports: [{name: http, containerPort: {{ .Values.port }}}]
  service:
    stableName: {{ .Release.Name }}
    ports: [{name: http, port: 80, targetPort: http}]
  ingress:
    hosts: [{{ quote .Values.host }}]
    backendPort: 80
  # A release whose pods never get ready fails before Helm's timeout.
  progressDeadlineSeconds: {{ .Values.progressDeadlineSeconds }}
  progressDeadlineAbort: true
  # `helm rollback` skips the steps.
  rollbackWindow: {revisions: 3}
  strategy:
    canary:
      canaryService: {{ .Release.Name }}-canary
      steps:
      - setWeight: 50
      - pause: {duration: {{ .Values.pause }}}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-canary
spec:    # Ballast sets the selector
  ports: [{name: http, port: 80, targetPort: http}]
