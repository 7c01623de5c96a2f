# The shared dashboard. `ballast install --dashboard-url` and the chart fill in its arguments and its Ingress.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ballast-dashboard
  namespace: ballast-system
---
# It only reads. Every command is sent with the token of the person who gives it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: ballast-dashboard
rules:
- apiGroups: [ballast.dev]
  resources: [rollouts]
  verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: ballast-dashboard
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ballast-dashboard}
subjects:
- {kind: ServiceAccount, name: ballast-dashboard, namespace: ballast-system}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ballast-dashboard
  namespace: ballast-system
  labels:
    app.kubernetes.io/name: ballast-dashboard
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: ballast-dashboard
  template:
    metadata:
      labels:
        app.kubernetes.io/name: ballast-dashboard
    spec:
      serviceAccountName: ballast-dashboard
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: dashboard
        image: localhost/ballast:dev
        args: [dashboard, "--address=:3100"]
        env:
        - name: BALLAST_DASHBOARD_SESSION_KEY
          valueFrom:
            secretKeyRef: {name: ballast-dashboard, key: session-key}
        - name: BALLAST_DASHBOARD_CLIENT_SECRET
          valueFrom:
            secretKeyRef: {name: ballast-dashboard, key: client-secret, optional: true}
        # Go trusts the certificates here beside the image's own.
        - {name: SSL_CERT_DIR, value: /etc/oidc}
        ports:
        - {name: http, containerPort: 3100, protocol: TCP}
        # No page answers without a session.
        readinessProbe:
          tcpSocket: {port: http}
          periodSeconds: 5
        # It outlives the router's view of it.
        lifecycle:
          preStop:
            sleep: {seconds: 10}
        resources:
          requests: {cpu: 50m, memory: 64Mi}
          limits: {memory: 1Gi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: provider-ca, mountPath: /etc/oidc, readOnly: true}
      volumes:
      - name: provider-ca
        secret:
          secretName: ballast-dashboard
          optional: true
          items: [{key: ca.crt, path: ca.crt}]
---
apiVersion: v1
kind: Service
metadata:
  name: ballast-dashboard
  namespace: ballast-system
spec:
  selector:
    app.kubernetes.io/name: ballast-dashboard
  ports:
  - {name: http, port: 80, targetPort: 3100, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ballast-dashboard
  namespace: ballast-system
spec:
  rules:
  - host: ballast.example.org
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: ballast-dashboard
            port: {name: http}
