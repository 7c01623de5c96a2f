{{- /* Helm 3 waits for no custom resource, but it does for a hook. */}}
{{- if .Values.ballastImage }}
{{- $name := print .Release.Name "-wait" }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations:
    helm.sh/hook: post-install,post-upgrade,post-rollback
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      containers:
      - name: status
        image: {{ quote .Values.ballastImage }}
        args: [status, {{ .Release.Name }}, --namespace={{ .Release.Namespace }}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
rules:
- {apiGroups: [ballast.dev], resources: [rollouts], resourceNames: [{{ .Release.Name }}], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: [{kind: ServiceAccount, name: {{ $name }}}]
{{- end }}
