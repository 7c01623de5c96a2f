apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast-secret
rules:
# No delete, which would cover every Secret. The admission plugin OwnerReferencesPermissionEnforcement wants it for a
# secretRef: there, grant it with a Role in the Rollout's namespace, which may name the Secrets in resourceNames.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ballast-secret
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ballast-secret}
subjects:
- {kind: ServiceAccount, name: ballast, namespace: ballast-system}
