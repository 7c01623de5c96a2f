# A release that tells Slack of everything, Teams of what needs attention, and a program of its end.
# docs/notifications.md shows how to make the three Secrets.
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]
  ingress: {hosts: [shop.example.org], backendPort: 8080}
  notifications:
  - {type: slack, secretName: team-slack}
  - {type: teams, secretName: oncall-teams, events: [Waiting, Aborted, RolledBack]}
  - {type: webhook, secretName: release-log, events: [Promoted, Aborted, RolledBack]}
  strategy:
    canary:
      minPodsPerReplicaSet: 2
      steps:
      - setWeight: 25
      - pause: {}
