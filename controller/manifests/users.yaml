# Whoever may view or edit a namespace may do the same with its Rollouts.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [ballast.dev]
  resources: [rollouts, rollouts/status, rollouts/scale, analysisruns, analysistemplates, clusteranalysistemplates, freezes]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [ballast.dev]
  resources: [rollouts, analysisruns, analysistemplates]
  verbs: [create, update, patch, delete, deletecollection]
# Promote, abort, rollback and retry are written to the status.
- apiGroups: [ballast.dev]
  resources: [rollouts/status, rollouts/scale]
  verbs: [update, patch]
