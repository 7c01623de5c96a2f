# Prometheus alert rules for Ballast. For the Prometheus Operator, make this the spec of a PrometheusRule.
# Each rule aggregates away the instance, so that a change of leader does not restart its timer.
# Without honor_labels, Prometheus moves a Rollout's namespace to exported_namespace.
groups:
- name: ballast-rollouts
  rules:
  - alert: BallastRevisionHasNoPods
    expr: |
      max by (namespace, exported_namespace, rollout, revision) (ballast_revision_weight) > 0
      and max by (namespace, exported_namespace, rollout, revision) (ballast_revision_ready_replicas) == 0
      and max by (namespace, exported_namespace, rollout, revision) (ballast_revision_replicas) > 0
    for: 2m
    labels: {severity: critical}
    annotations:
      summary: "{{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.rollout }} sends {{ $value }}% of its requests to a revision with no ready pod"
      description: "Look at the pods with the label rollouts-pod-template-hash={{ $labels.revision }}."
  - alert: BallastRolloutDegraded
    expr: max by (namespace, exported_namespace, rollout) (ballast_rollout_phase{phase="Degraded"}) == 1
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: "{{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.rollout }} is degraded"
      description: "`ballast get {{ $labels.rollout }} -n {{ or $labels.exported_namespace $labels.namespace }}` says why."
  - alert: BallastWeightNotReached
    expr: |
      max by (namespace, exported_namespace, rollout, revision) (ballast_revision_desired_weight)
      > max by (namespace, exported_namespace, rollout, revision) (ballast_revision_weight)
      and on (namespace, exported_namespace, rollout) ballast_rollout_phase{phase=~"Progressing|Degraded"}
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: "Revision {{ $labels.revision }} of {{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.rollout }} has not got its {{ $value }}% of requests"
      description: "A weight rises only as far as ready pods can carry it. `ballast get {{ $labels.rollout }} -n {{ or $labels.exported_namespace $labels.namespace }}` says what is missing."
  - alert: BallastRolloutStuck
    expr: max by (namespace, exported_namespace, rollout) (ballast_rollout_phase{phase="Progressing"}) == 1
    for: 1h
    labels: {severity: warning}
    annotations:
      summary: "{{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.rollout }} has been progressing for an hour"
      description: "`ballast get {{ $labels.rollout }} -n {{ or $labels.exported_namespace $labels.namespace }}` says what it waits for."
  - alert: BallastPauseForgotten
    expr: time() - max by (namespace, exported_namespace, rollout) (ballast_rollout_pause_start_time_seconds{waits_for="person"}) > 24 * 3600
    labels: {severity: warning}
    annotations:
      summary: "{{ or $labels.exported_namespace $labels.namespace }}/{{ $labels.rollout }} has waited for a person for more than a day"
      description: "`ballast get {{ $labels.rollout }} -n {{ or $labels.exported_namespace $labels.namespace }}` says how to go on."
  - alert: BallastFreezeInvalid
    expr: min by (freeze) (ballast_freeze_valid) == 0
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: The Freeze {{ $labels.freeze }} cannot be read, and may hold more releases than it is meant to
      description: "`kubectl get freezes.ballast.dev {{ $labels.freeze }}` shows the problem."
  - alert: BallastRolloutHasNoController
    expr: |
      max by (rollout_namespace, controller_id) (ballast_assigned_rollouts{taken="false"})
      unless on (rollout_namespace, controller_id) ballast_assigned_rollouts{taken="true"}
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: No controller with the id {{ printf "%q" $labels.controller_id }} takes {{ $value }} of the Rollouts in {{ $labels.rollout_namespace }}
      description: Their status is stale, and nothing is released or scaled. Correct their annotation ballast.dev/controller, or run and scrape that controller.
- name: ballast-controller
  rules:
  - alert: BallastHasNoLeader
    expr: absent(ballast_leader == 1)
    for: 5m
    labels: {severity: critical}
    annotations:
      summary: No Ballast controller is leading, or none is being scraped
      description: Routes keep their weights, but nothing is released, aborted or scaled. Look at the controller's pods.
  - alert: BallastNotificationsFailing
    expr: sum by (type) (rate(ballast_notifications_total{result="retried"}[5m])) > 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: Ballast keeps failing to reach a {{ $labels.type }} receiver
      description: "Releases go on. `kubectl get events -A --field-selector reason=NotificationDelayed` names the Secret and the cause."
  - alert: BallastNotificationsLost
    expr: sum by (type) (increase(ballast_notifications_total{result="lost"}[15m])) > 0
    labels: {severity: warning}
    annotations:
      summary: Ballast has given up notifications for a {{ $labels.type }} receiver
      description: "`kubectl get events -A --field-selector reason=NotificationLost` names the Secret and the cause."
  - alert: BallastControllerErrors
    expr: sum(rate(ballast_errors_total[5m])) > 0
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: The Ballast controller keeps meeting errors
      description: Its log names the Rollout and the error.
  - alert: BallastControllerPanicked
    expr: sum(increase(ballast_panics_total[15m])) > 0
    labels: {severity: warning}
    annotations:
      summary: The Ballast controller recovered from a panic
      description: Other Rollouts go on. This is a bug; please report it with the stack from the log.
  - alert: BallastControllerSlow
    expr: histogram_quantile(0.99, sum by (le) (rate(ballast_pass_duration_seconds_bucket[5m]))) > 4
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: One pass in a hundred of the Ballast controller takes {{ $value | humanizeDuration }} or more
      description: A pass waits only for its writes. Look at the API server's latency and at --kube-qps.
