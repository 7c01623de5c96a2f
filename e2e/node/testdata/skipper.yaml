apiVersion: v1
kind: ServiceAccount
metadata: {name: skipper}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: skipper}
rules:
- apiGroups: ["", discovery.k8s.io, networking.k8s.io, zalando.org]
  resources: [services, endpointslices, ingresses, routegroups]
  verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: skipper}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: skipper}
subjects: [{kind: ServiceAccount, name: skipper, namespace: kube-system}]
---
apiVersion: v1
kind: Service
metadata: {name: skipper}
spec:
  selector: {app: skipper}
  ports: [{name: http, port: 9999}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: skipper}
spec:
  replicas: 2
  selector: {matchLabels: {app: skipper}}
  template:
    metadata: {labels: {app: skipper}}
    spec:
      serviceAccountName: skipper
      containers:
      - name: skipper
        image: localhost/skipper:dev
        args:
        - -address=:9999
        - -kubernetes
        - -kubernetes-in-cluster
        - -enable-kubernetes-endpointslices
        - -kubernetes-https-redirect=false
        - -wait-first-route-load
        - -access-log-disabled
        # By default Skipper itself cuts every answer after a minute.
        - -write-timeout-server=0s
        readinessProbe:
          httpGet: {path: /kube-system/healthz, port: 9999}
          periodSeconds: 1
          timeoutSeconds: 10
