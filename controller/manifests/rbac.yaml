apiVersion: v1
kind: ServiceAccount
metadata:
  name: ballast
  namespace: ballast-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast
rules:
# A Rollout is only patched for its finalizer.
- apiGroups: [ballast.dev]
  resources: [rollouts]
  verbs: [get, list, watch, patch]
# The admission plugin OwnerReferencesPermissionEnforcement wants an owner's finalizers for blockOwnerDeletion.
- apiGroups: [ballast.dev]
  resources: [rollouts/status, rollouts/finalizers, analysisruns/status, analysisruns/finalizers]
  verbs: [update]
- apiGroups: [ballast.dev]
  resources: [freezes/status]
  verbs: [update]
- apiGroups: [ballast.dev]
  resources: [analysistemplates]
  verbs: [get, list, watch]

# Children.
- apiGroups: [ballast.dev]
  resources: [analysisruns]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [replicasets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [ingresses]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [zalando.org]
  resources: [routegroups]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [autoscaling]
  resources: [horizontalpodautoscalers]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, create, delete]

# Pods get role labels, and are evicted by a restart.
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, patch]
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  verbs: [get, list, watch]
# Status names a budget that idle pods satisfy.
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [list, watch]

# Objects of the user's that a spec can name.
- apiGroups: [apps]
  resources: [deployments]
  verbs: [get, list, watch, patch]
- apiGroups: [""]
  resources: [podtemplates]
  verbs: [get, list, watch]
- apiGroups: [gateway.networking.k8s.io]
  resources: [httproutes]
  verbs: [get, list, watch, patch]
- apiGroups: [networking.istio.io]
  resources: [virtualservices, destinationrules]
  verbs: [get, list, watch, patch]
- apiGroups: [split.smi-spec.io]
  resources: [trafficsplits]
  verbs: [get, list, watch, patch]
# Arguments of an analysis, and the addresses of notifications.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]

- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ballast
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ballast}
subjects:
- {kind: ServiceAccount, name: ballast, namespace: ballast-system}
---
# The permissions that stay cluster-wide when the controller serves a single namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast-cluster-templates
rules:
- apiGroups: [ballast.dev]
  resources: [clusteranalysistemplates, freezes]
  verbs: [get, list, watch]
# A Freeze may select by their labels.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [list, watch]
- apiGroups: [networking.k8s.io]
  resources: [ingressclasses]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ballast-cluster-templates
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ballast-cluster-templates}
subjects:
- {kind: ServiceAccount, name: ballast, namespace: ballast-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ballast-leader-election
  namespace: ballast-system
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ballast-leader-election
  namespace: ballast-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: ballast-leader-election}
subjects:
- {kind: ServiceAccount, name: ballast, namespace: ballast-system}
