---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rollouts.ballast.dev
spec:
  group: ballast.dev
  names:
    categories:
    - ballast
    kind: Rollout
    listKind: RolloutList
    plural: rollouts
    shortNames:
    - bro
    singular: rollout
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.desiredReplicas
      name: Desired
      type: integer
    - jsonPath: .status.updatedReplicas
      name: Up-to-date
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Rollout runs an application and releases each new version of
          it by shifting request weights.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Spec is what the user wants. The controller never writes
              it.
            properties:
              analysis:
                description: Analysis limits how many finished AnalysisRuns are kept.
                properties:
                  successfulRunHistoryLimit:
                    description: SuccessfulRunHistoryLimit is how many successful
                      runs are kept. The default is 5.
                    format: int32
                    minimum: 0
                    type: integer
                  unsuccessfulRunHistoryLimit:
                    description: UnsuccessfulRunHistoryLimit is how many other runs
                      are kept. The default is 5.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
              autoscaler:
                description: Autoscaler gives each revision its own HorizontalPodAutoscaler.
                properties:
                  behavior:
                    description: Behavior as in autoscaling/v2.
                    properties:
                      scaleDown:
                        properties:
                          policies:
                            items:
                              properties:
                                periodSeconds:
                                  format: int32
                                  type: integer
                                type:
                                  type: string
                                value:
                                  format: int32
                                  type: integer
                              required:
                              - periodSeconds
                              - type
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          selectPolicy:
                            type: string
                          stabilizationWindowSeconds:
                            format: int32
                            type: integer
                          tolerance:
                            maxLength: 64
                            not:
                              maxLength: 0
                              maximum: 0
                              minLength: 1
                              minimum: 1
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      scaleUp:
                        properties:
                          policies:
                            items:
                              properties:
                                periodSeconds:
                                  format: int32
                                  type: integer
                                type:
                                  type: string
                                value:
                                  format: int32
                                  type: integer
                              required:
                              - periodSeconds
                              - type
                              - value
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          selectPolicy:
                            type: string
                          stabilizationWindowSeconds:
                            format: int32
                            type: integer
                          tolerance:
                            maxLength: 64
                            not:
                              maxLength: 0
                              maximum: 0
                              minLength: 1
                              minimum: 1
                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                    type: object
                  maxReplicas:
                    description: MaxReplicas is the most pods of each revision.
                    format: int32
                    maximum: 10000
                    minimum: 1
                    type: integer
                  metadata:
                    description: |-
                      Metadata of the autoscalers, such as annotations for a metrics adapter. Annotations may use the
                      same variables as metrics.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                  metrics:
                    description: |-
                      Metrics as in autoscaling/v2. In their text, $(REVISION_NAME), $(REVISION_HASH) and
                      $(REVISION_WEIGHT) stand for the revision's Service name, hash and weight in percent.
                    items:
                      description: |-
                        MetricSpec specifies how to scale based on a single metric
                        (only `type` and one other matching field should be set at once).
                      properties:
                        containerResource:
                          properties:
                            container:
                              type: string
                            name:
                              type: string
                            target:
                              properties:
                                averageUtilization:
                                  format: int32
                                  type: integer
                                averageValue:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type:
                                  type: string
                                value:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - type
                              type: object
                          required:
                          - container
                          - name
                          - target
                          type: object
                        external:
                          properties:
                            metric:
                              properties:
                                name:
                                  type: string
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                              required:
                              - name
                              type: object
                            target:
                              properties:
                                averageUtilization:
                                  format: int32
                                  type: integer
                                averageValue:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type:
                                  type: string
                                value:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - type
                              type: object
                          required:
                          - metric
                          - target
                          type: object
                        object:
                          properties:
                            describedObject:
                              properties:
                                apiVersion:
                                  type: string
                                kind:
                                  type: string
                                name:
                                  type: string
                              required:
                              - kind
                              - name
                              type: object
                            metric:
                              properties:
                                name:
                                  type: string
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                              required:
                              - name
                              type: object
                            target:
                              properties:
                                averageUtilization:
                                  format: int32
                                  type: integer
                                averageValue:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type:
                                  type: string
                                value:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - type
                              type: object
                          required:
                          - describedObject
                          - metric
                          - target
                          type: object
                        pods:
                          properties:
                            metric:
                              properties:
                                name:
                                  type: string
                                selector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                              required:
                              - name
                              type: object
                            target:
                              properties:
                                averageUtilization:
                                  format: int32
                                  type: integer
                                averageValue:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type:
                                  type: string
                                value:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - type
                              type: object
                          required:
                          - metric
                          - target
                          type: object
                        resource:
                          properties:
                            name:
                              type: string
                            target:
                              properties:
                                averageUtilization:
                                  format: int32
                                  type: integer
                                averageValue:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                                type:
                                  type: string
                                value:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - type
                              type: object
                          required:
                          - name
                          - target
                          type: object
                        type:
                          type: string
                      required:
                      - type
                      type: object
                    maxItems: 20
                    type: array
                  minReplicas:
                    description: MinReplicas is the least pods of each revision. The
                      default is 1.
                    format: int32
                    minimum: 1
                    type: integer
                  prescaling:
                    description: Prescaling grows a revision before its weight rises.
                    properties:
                      enabled:
                        description: Enabled is true by default. Without prescaling,
                          a revision gets its weight once the pods it has are ready.
                        type: boolean
                      resetDelaySeconds:
                        description: ResetDelaySeconds is how long the raised minimum
                          stays after the weight has arrived. The default is 600.
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                required:
                - maxReplicas
                type: object
                x-kubernetes-validations:
                - fieldPath: .minReplicas
                  message: minReplicas must not exceed maxReplicas
                  rule: '!has(self.minReplicas) || self.minReplicas <= self.maxReplicas'
              configurationResources:
                description: ConfigurationResources live and die with the revisions
                  that use them.
                items:
                  description: ConfigurationResource is exactly one object that belongs
                    to a revision.
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    configMap:
                      description: 'ConfigMap is versioned with the revision: changing
                        it starts a release.'
                      properties:
                        data:
                          additionalProperties:
                            type: string
                          description: Data of the ConfigMap.
                          type: object
                        name:
                          description: Name is what the pod template calls it. The
                            ConfigMap gets a suffix, and the pods' references follow.
                          maxLength: 200
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    configMapRef:
                      description: ConfigMapRef adopts a ConfigMap, which is deleted
                        with the last revision that uses it.
                      properties:
                        name:
                          description: Name of the object.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    platformCredentialsSet:
                      description: PlatformCredentialsSet creates that resource, for
                        the application in the Rollout's application label.
                      properties:
                        name:
                          description: Name of the resource.
                          maxLength: 253
                          minLength: 1
                          type: string
                        tokens:
                          additionalProperties:
                            description: Token is one token of a PlatformCredentialsSet.
                            properties:
                              privileges:
                                description: Privileges that the token grants.
                                items:
                                  type: string
                                type: array
                            type: object
                          description: Tokens by name.
                          type: object
                      required:
                      - name
                      type: object
                    secretRef:
                      description: SecretRef adopts a Secret, which is deleted with
                        the last revision that uses it.
                      properties:
                        name:
                          description: Name of the object.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                  type: object
                maxItems: 32
                type: array
              drainSeconds:
                description: |-
                  DrainSeconds is how long a container without a preStop hook keeps serving after its pod is deleted.
                  It is added to the grace period. The default is 10, and 0 turns it off.
                format: int32
                maximum: 3600
                minimum: 0
                type: integer
              externalIngress:
                description: ExternalIngress leaves routing to another controller,
                  which reads status.traffic.
                properties:
                  backendPort:
                    anyOf:
                    - type: integer
                    - type: string
                    description: BackendPort is the number or name of the Service
                      port that status.traffic gives.
                    x-kubernetes-int-or-string: true
                required:
                - backendPort
                type: object
              follows:
                description: |-
                  Follows names Rollouts of this namespace. A release never gets ahead of theirs of the same
                  app.kubernetes.io/version, and is aborted when one of them is.
                items:
                  description: Leader is a Rollout that another follows.
                  properties:
                    name:
                      description: Name of the Rollout.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              guard:
                description: Guard compares a new revision's errors and latency with
                  stable's, and aborts a release that is worse.
                properties:
                  maxErrorRatio:
                    description: MaxErrorRatio is how many times stable's odds of
                      a 5xx the new revision may have. The default is 1.5.
                    maximum: 1000
                    minimum: 1
                    type: number
                  maxLatencyRatio:
                    description: MaxLatencyRatio is how many times as long as stable
                      the new revision may take to answer. The default is 1.2.
                    maximum: 1000
                    minimum: 1
                    type: number
                  minRequests:
                    description: |-
                      MinRequests is how many requests each side must answer at a weight before the release moves on.
                      The default is 100.
                    format: int32
                    minimum: 1
                    type: integer
                  noDataSeconds:
                    description: NoDataSeconds is how long the guard waits for those
                      requests, after the warm-up. The default is 300.
                    format: int32
                    minimum: 1
                    type: integer
                  onNoData:
                    description: |-
                      OnNoData says what happens after that: Pause (the default) waits for a promote, and Continue
                      goes on and says so in status.guard.
                    enum:
                    - Pause
                    - Continue
                    type: string
                  retryOnStable:
                    description: |-
                      RetryOnStable has Skipper answer a GET or HEAD from stable when the new revision answers it with a 5xx,
                      for as long as stable has weight. The error still counts against the new revision.
                    type: boolean
                  toleratedErrorPercent:
                    description: ToleratedErrorPercent is a 5xx rate that never aborts
                      a release, however low stable's is. The default is 0.5.
                    maximum: 100
                    minimum: 0
                    type: number
                  toleratedLatencyMillis:
                    description: ToleratedLatencyMillis is how much longer it may
                      take on top of that. The default is 1.
                    maximum: 3600000
                    minimum: 0
                    type: number
                  warmupSeconds:
                    description: |-
                      WarmupSeconds is how long the new revision serves before its latency counts and a step can pass.
                      Its errors count from the start.
                    format: int32
                    maximum: 86400
                    minimum: 0
                    type: integer
                type: object
              ingress:
                description: Ingress routes requests through a Skipper Ingress that
                  Ballast owns.
                properties:
                  backendPort:
                    anyOf:
                    - type: integer
                    - type: string
                    description: BackendPort is the number or name of a port of the
                      revisions' Services.
                    x-kubernetes-int-or-string: true
                  hosts:
                    description: Hosts that the application serves.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  ingressClassName:
                    description: IngressClassName chooses the Skipper that serves
                      the Ingress.
                    type: string
                  metadata:
                    description: Metadata of the Ingress, such as Skipper's filter
                      and predicate annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                  path:
                    description: Path limits the Ingress to one path, of type ImplementationSpecific.
                      By default it serves all.
                    maxLength: 1024
                    type: string
                  paths:
                    description: Paths limits it to several, each with its type. Use
                      either this or path.
                    items:
                      description: IngressPath is one path of an Ingress.
                      properties:
                        path:
                          description: Path begins with a slash.
                          maxLength: 1024
                          minLength: 1
                          type: string
                        pathType:
                          description: PathType is Prefix, Exact or ImplementationSpecific,
                            which Skipper reads as a regular expression by default.
                          enum:
                          - Prefix
                          - Exact
                          - ImplementationSpecific
                          type: string
                      required:
                      - path
                      - pathType
                      type: object
                    maxItems: 50
                    type: array
                  tls:
                    description: TLS names the certificates for the hosts.
                    items:
                      description: TLS is a certificate that Skipper serves for some
                        hosts.
                      properties:
                        hosts:
                          description: Hosts that the certificate is for. Skipper
                            serves it for those that the route also has, by exact
                            name.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 100
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        secretName:
                          description: SecretName is a Secret of type kubernetes.io/tls
                            in the Rollout's namespace.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - hosts
                      - secretName
                      type: object
                    maxItems: 100
                    type: array
                required:
                - backendPort
                - hosts
                type: object
              lifecycle:
                description: Lifecycle says what becomes of revisions to which spec.traffic
                  gives no weight.
                properties:
                  scaledownTTLSeconds:
                    description: ScaledownTTLSeconds is how long such a revision keeps
                      its pods. The default is 300.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
              minReadyPercent:
                description: 'MinReadyPercent lets fewer ready pods carry a weight:
                  at 80, 4 carry a weight that needs 5. The default is 100. It needs
                  a router or blueGreen.'
                format: int32
                maximum: 100
                minimum: 1
                type: integer
              minReadySeconds:
                description: MinReadySeconds is how long a pod must have been ready
                  before it counts. It must be below progressDeadlineSeconds.
                format: int32
                minimum: 0
                type: integer
              notifications:
                description: Notifications lists who is told how releases go, in place
                  of the controller's --notify. With [] nobody is.
                items:
                  description: Receiver is told how releases go.
                  properties:
                    events:
                      description: 'Events are those that it is told of: Started,
                        Waiting, Promoted, Aborted and RolledBack. The default is
                        all.'
                      items:
                        description: ReleaseEvent is something that a receiver can
                          be told of.
                        enum:
                        - Started
                        - Waiting
                        - Promoted
                        - Aborted
                        - RolledBack
                        type: string
                      maxItems: 5
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    secretName:
                      description: SecretName names a Secret in the Rollout's namespace.
                        Its key url has the address, and for a webhook signingKey
                        has the key.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: give the name of a Secret in this namespace, and
                          put the address under its key url
                        rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                    type:
                      description: Type is slack (an incoming webhook), teams (a Workflows
                        webhook) or webhook (signed JSON).
                      enum:
                      - slack
                      - teams
                      - webhook
                      type: string
                  required:
                  - secretName
                  - type
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-map-keys:
                - type
                - secretName
                x-kubernetes-list-type: map
              paused:
                description: Paused holds the release where it is and keeps a new
                  template from starting. Scaling and aborting still work.
                type: boolean
              progressDeadlineAbort:
                description: ProgressDeadlineAbort aborts a release that passes the
                  deadline.
                type: boolean
              progressDeadlineSeconds:
                description: |-
                  ProgressDeadlineSeconds is how long Ballast waits for pods, with none getting ready, before the
                  Rollout is Degraded. The default is 600.
                format: int32
                minimum: 1
                type: integer
              replicas:
                default: 1
                description: Replicas is how many pods all of the traffic needs. With
                  an autoscaler it is only the first size.
                format: int32
                maximum: 10000
                minimum: 0
                type: integer
              restartAt:
                description: RestartAt replaces, from that time on, all pods created
                  before it.
                format: date-time
                type: string
              revisionHistoryLimit:
                description: RevisionHistoryLimit is how many revisions without pods
                  are kept for rolling back. The default is 10.
                format: int32
                minimum: 0
                type: integer
              rollbackWindow:
                description: RollbackWindow lets a return to a recent revision skip
                  the steps.
                properties:
                  revisions:
                    description: Revisions is how many revisions before stable count
                      as recent.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - revisions
                type: object
              routegroup:
                description: RouteGroup routes requests through a Skipper RouteGroup
                  that Ballast owns.
                properties:
                  additionalBackends:
                    description: AdditionalBackends are further backends that routes
                      may name.
                    items:
                      properties:
                        address:
                          type: string
                        algorithm:
                          enum:
                          - roundRobin
                          - random
                          - consistentHash
                          - powerOfRandomNChoices
                          - weightedRoundRobin
                          - leastRequests
                          type: string
                        endpoints:
                          items:
                            type: string
                          minItems: 1
                          type: array
                        name:
                          type: string
                        serviceName:
                          type: string
                        servicePort:
                          type: integer
                        type:
                          enum:
                          - service
                          - shunt
                          - loopback
                          - dynamic
                          - lb
                          - network
                          - forward
                          type: string
                      required:
                      - name
                      - type
                      type: object
                    maxItems: 100
                    type: array
                  backendPort:
                    description: BackendPort is the number of a port of the revisions'
                      Services.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                  hosts:
                    description: Hosts that the application serves.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  lbAlgorithm:
                    description: LBAlgorithm is how Skipper chooses among the pods
                      of one revision.
                    enum:
                    - roundRobin
                    - random
                    - consistentHash
                    - powerOfRandomNChoices
                    - weightedRoundRobin
                    - leastRequests
                    type: string
                  metadata:
                    description: Metadata of the RouteGroup.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                  routes:
                    description: |-
                      Routes of the RouteGroup. One that names no backends is split between the revisions.
                      By default all requests are.
                    items:
                      properties:
                        backends:
                          items:
                            properties:
                              backendName:
                                type: string
                              weight:
                                minimum: 0
                                type: integer
                            required:
                            - backendName
                            type: object
                          type: array
                        filters:
                          items:
                            type: string
                          type: array
                        methods:
                          items:
                            enum:
                            - GET
                            - HEAD
                            - POST
                            - PUT
                            - PATCH
                            - DELETE
                            - CONNECT
                            - OPTIONS
                            - TRACE
                            type: string
                          type: array
                        path:
                          type: string
                        pathRegexp:
                          type: string
                        pathSubtree:
                          type: string
                        predicates:
                          items:
                            type: string
                          type: array
                      type: object
                    maxItems: 200
                    type: array
                  tls:
                    description: TLS names the certificates for the hosts.
                    items:
                      description: TLS is a certificate that Skipper serves for some
                        hosts.
                      properties:
                        hosts:
                          description: Hosts that the certificate is for. Skipper
                            serves it for those that the route also has, by exact
                            name.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 100
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        secretName:
                          description: SecretName is a Secret of type kubernetes.io/tls
                            in the Rollout's namespace.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - hosts
                      - secretName
                      type: object
                    maxItems: 100
                    type: array
                required:
                - backendPort
                - hosts
                type: object
              selector:
                description: Selector must match the template's labels. Autoscalers
                  find the pods by it. It is required unless there is a workloadRef.
                properties:
                  matchExpressions:
                    items:
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                        values:
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              service:
                description: Service shapes the Service that each revision gets.
                properties:
                  metadata:
                    description: Metadata of the Service.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                  ports:
                    description: Ports of the Service. By default they are the containers'
                      ports.
                    items:
                      description: ServicePort contains information on service's port.
                      properties:
                        appProtocol:
                          type: string
                        name:
                          type: string
                        nodePort:
                          format: int32
                          type: integer
                        port:
                          format: int32
                          type: integer
                        protocol:
                          default: TCP
                          type: string
                        targetPort:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                      required:
                      - port
                      type: object
                    maxItems: 100
                    type: array
                  stableName:
                    description: |-
                      StableName is the name of one more Service, for callers inside the cluster. Ballast owns it, and points it at the
                      stable revision. It needs ports.
                    maxLength: 63
                    type: string
                type: object
              stickiness:
                description: Stickiness keeps a client on its revision.
                properties:
                  durationSeconds:
                    description: DurationSeconds is the cookie's lifetime. By default
                      it lasts for the browser session.
                    format: int32
                    minimum: 1
                    type: integer
                  enabled:
                    description: Enabled turns stickiness on.
                    type: boolean
                required:
                - enabled
                type: object
              strategy:
                description: Strategy says how a new revision takes over. By default
                  it does so as fast as its pods get ready.
                maxProperties: 1
                properties:
                  batches:
                    description: Batches replaces pods in batches.
                    properties:
                      abortScaleDownDelaySeconds:
                        description: AbortScaleDownDelaySeconds is the same for an
                          aborted revision. The default is 30, and 0 keeps its pods.
                        format: int32
                        minimum: 0
                        type: integer
                      batchPartition:
                        description: BatchPartition is the last batch that may run,
                          counted from 0. Raise it to approve more. By default all
                          run.
                        format: int32
                        minimum: 0
                        type: integer
                      numBatches:
                        description: NumBatches splits replicas evenly, with the larger
                          batches last.
                        format: int32
                        maximum: 100
                        minimum: 1
                        type: integer
                      rolloutBatches:
                        description: RolloutBatches lists the batches. The last one
                          always reaches replicas.
                        items:
                          description: Batch is one increment of the new revision.
                          properties:
                            batchRolloutWebhooks:
                              description: BatchRolloutWebhooks are called before
                                and after the batch.
                              items:
                                description: Webhook is an HTTP call that must succeed
                                  before the release goes on. It is repeated every
                                  5 seconds until it does.
                                properties:
                                  expectedStatus:
                                    description: ExpectedStatus lists the status codes
                                      that mean success. By default any up to 202
                                      does.
                                    items:
                                      format: int32
                                      type: integer
                                    maxItems: 20
                                    type: array
                                  metadata:
                                    additionalProperties:
                                      type: string
                                    description: Metadata is passed on in the request
                                      body.
                                    type: object
                                  method:
                                    description: Method is POST by default.
                                    enum:
                                    - GET
                                    - POST
                                    - PUT
                                    - PATCH
                                    - DELETE
                                    type: string
                                  name:
                                    description: Name identifies it in status.
                                    maxLength: 253
                                    type: string
                                  timeoutSeconds:
                                    description: TimeoutSeconds limits one call. The
                                      default is 10.
                                    format: int32
                                    maximum: 300
                                    minimum: 1
                                    type: integer
                                  type:
                                    description: Type says when it is called.
                                    enum:
                                    - initialize-rollout
                                    - finalize-rollout
                                    - pre-batch-rollout
                                    - post-batch-rollout
                                    type: string
                                  url:
                                    description: URL to call.
                                    maxLength: 2048
                                    pattern: ^https?://
                                    type: string
                                required:
                                - name
                                - type
                                - url
                                type: object
                              maxItems: 10
                              type: array
                              x-kubernetes-validations:
                              - message: use type pre-batch-rollout or post-batch-rollout
                                  here; the others belong to rolloutWebhooks
                                rule: self.all(h, h.type in ['pre-batch-rollout',
                                  'post-batch-rollout'])
                            maxUnavailable:
                              anyOf:
                              - type: integer
                              - type: string
                              description: MaxUnavailable is how many of the new revision's
                                pods may be unready when the batch ends, as a number
                                or a percentage of replicas, rounded down. The default
                                is 0.
                              x-kubernetes-int-or-string: true
                            replicas:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                Replicas is how many pods this batch adds, as a number or a percentage of replicas, rounded up.
                                The last batch may leave it out.
                              x-kubernetes-int-or-string: true
                          type: object
                        maxItems: 100
                        minItems: 1
                        type: array
                      rolloutStrategy:
                        description: |-
                          RolloutStrategy is IncreaseFirst (the default: a batch's new pods are ready before old ones go) or
                          DecreaseFirst (old pods go first; only without a router).
                        enum:
                        - IncreaseFirst
                        - DecreaseFirst
                        type: string
                      rolloutWebhooks:
                        description: RolloutWebhooks are called before the first batch,
                          and after a promotion or an abort.
                        items:
                          description: Webhook is an HTTP call that must succeed before
                            the release goes on. It is repeated every 5 seconds until
                            it does.
                          properties:
                            expectedStatus:
                              description: ExpectedStatus lists the status codes that
                                mean success. By default any up to 202 does.
                              items:
                                format: int32
                                type: integer
                              maxItems: 20
                              type: array
                            metadata:
                              additionalProperties:
                                type: string
                              description: Metadata is passed on in the request body.
                              type: object
                            method:
                              description: Method is POST by default.
                              enum:
                              - GET
                              - POST
                              - PUT
                              - PATCH
                              - DELETE
                              type: string
                            name:
                              description: Name identifies it in status.
                              maxLength: 253
                              type: string
                            timeoutSeconds:
                              description: TimeoutSeconds limits one call. The default
                                is 10.
                              format: int32
                              maximum: 300
                              minimum: 1
                              type: integer
                            type:
                              description: Type says when it is called.
                              enum:
                              - initialize-rollout
                              - finalize-rollout
                              - pre-batch-rollout
                              - post-batch-rollout
                              type: string
                            url:
                              description: URL to call.
                              maxLength: 2048
                              pattern: ^https?://
                              type: string
                          required:
                          - name
                          - type
                          - url
                          type: object
                        maxItems: 10
                        type: array
                        x-kubernetes-validations:
                        - message: use type initialize-rollout or finalize-rollout
                            here; the others belong to a batch
                          rule: self.all(h, h.type in ['initialize-rollout', 'finalize-rollout'])
                      scaleDownDelayRevisionLimit:
                        description: ScaleDownDelayRevisionLimit is how many old revisions
                          may wait out the delay. Older ones wait at most 10 seconds.
                        format: int32
                        minimum: 0
                        type: integer
                      scaleDownDelaySeconds:
                        description: ScaleDownDelaySeconds is how long pods stay after
                          their weight has left the router. The default is 30. It
                          needs a router or blueGreen.
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                    x-kubernetes-validations:
                    - message: set either rolloutBatches or numBatches
                      rule: has(self.rolloutBatches) != has(self.numBatches)
                  blueGreen:
                    description: BlueGreen starts the new revision beside the old
                      and moves all requests at once.
                    properties:
                      abortScaleDownDelaySeconds:
                        description: AbortScaleDownDelaySeconds is the same for an
                          aborted revision. The default is 30, and 0 keeps its pods.
                        format: int32
                        minimum: 0
                        type: integer
                      activeMetadata:
                        description: ActiveMetadata is put on the serving revision's
                          pods, without restarting them.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to set.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to set.
                            type: object
                        type: object
                      activeService:
                        description: |-
                          ActiveService is a Service of yours that selects the serving revision. With ingress, routegroup or
                          externalIngress it is optional.
                        type: string
                      antiAffinity:
                        description: AntiAffinity keeps new pods off the nodes of
                          stable pods.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: Preferred keeps them apart where the scheduler
                              can.
                            properties:
                              weight:
                                description: Weight of the preference.
                                format: int32
                                maximum: 100
                                minimum: 1
                                type: integer
                            required:
                            - weight
                            type: object
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: Required leaves a new pod pending until a
                              node without stable pods has room.
                            type: object
                        type: object
                      autoPromotionEnabled:
                        description: AutoPromotionEnabled is true by default. If false,
                          the switch waits for a promote.
                        type: boolean
                      autoPromotionSeconds:
                        description: AutoPromotionSeconds delays an automatic promotion,
                          counted from when the preview is ready. It is ignored while
                          autoPromotionEnabled is false.
                        format: int32
                        minimum: 0
                        type: integer
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: MaxUnavailable is how many pods a restart may
                          take down before their replacements are ready. The default
                          is 0.
                        x-kubernetes-int-or-string: true
                      postPromotionAnalysis:
                        description: PostPromotionAnalysis must succeed after the
                          switch, or requests go back.
                        properties:
                          analysisRunMetadata:
                            description: AnalysisRunMetadata is put on the run.
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: Annotations to set.
                                type: object
                              labels:
                                additionalProperties:
                                  type: string
                                description: Labels to set.
                                type: object
                            type: object
                          args:
                            description: Args give values to the templates' arguments.
                            items:
                              description: Argument is a named value.
                              properties:
                                name:
                                  description: Name is the NAME in {{args.NAME}}.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                value:
                                  description: Value is the text itself.
                                  maxLength: 16384
                                  type: string
                                valueFrom:
                                  description: ValueFrom takes the text from elsewhere.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    fieldRef:
                                      description: FieldRef reads a field of the Rollout
                                        when the run starts.
                                      properties:
                                        fieldPath:
                                          description: FieldPath is such as metadata.name,
                                            metadata.labels['team'] or spec.template.spec.containers[0].image.
                                          maxLength: 512
                                          minLength: 1
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                    podTemplateHashValue:
                                      description: PodTemplateHashValue is the hash
                                        of the Rollout's Stable or Latest revision.
                                      enum:
                                      - Stable
                                      - Latest
                                      type: string
                                    secretKeyRef:
                                      description: SecretKeyRef reads a Secret in
                                        the run's namespace, anew for each measurement.
                                      properties:
                                        key:
                                          description: Key in the Secret.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                        name:
                                          description: Name of the Secret.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - key
                                      - name
                                      type: object
                                  type: object
                              required:
                              - name
                              type: object
                              x-kubernetes-validations:
                              - message: set either value or valueFrom
                                rule: '!(has(self.value) && has(self.valueFrom))'
                            maxItems: 50
                            type: array
                          dryRun:
                            description: DryRun lists metrics that are measured and
                              reported, but decide nothing.
                            items:
                              description: DryRun selects metrics that decide nothing.
                              properties:
                                metricName:
                                  description: MetricName is a metric's name, or a
                                    regular expression for whole names.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - metricName
                              type: object
                            maxItems: 50
                            type: array
                          measurementRetention:
                            description: MeasurementRetention says how many measurements
                              of a metric status keeps. The default is 10.
                            items:
                              description: MeasurementRetention says how many measurements
                                of some metrics status keeps.
                              properties:
                                limit:
                                  description: Limit is how many of the latest are
                                    kept.
                                  format: int32
                                  maximum: 100
                                  minimum: 1
                                  type: integer
                                metricName:
                                  description: MetricName is a metric's name, or a
                                    regular expression for whole names.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - limit
                              - metricName
                              type: object
                            maxItems: 50
                            type: array
                          templates:
                            description: Templates are merged into one run.
                            items:
                              description: AnalysisTemplateRef names a template.
                              properties:
                                clusterScope:
                                  description: ClusterScope says that it is a ClusterAnalysisTemplate.
                                  type: boolean
                                templateName:
                                  description: TemplateName is the template's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - templateName
                              type: object
                            maxItems: 20
                            minItems: 1
                            type: array
                        required:
                        - templates
                        type: object
                      prePromotionAnalysis:
                        description: PrePromotionAnalysis must succeed before the
                          switch.
                        properties:
                          analysisRunMetadata:
                            description: AnalysisRunMetadata is put on the run.
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: Annotations to set.
                                type: object
                              labels:
                                additionalProperties:
                                  type: string
                                description: Labels to set.
                                type: object
                            type: object
                          args:
                            description: Args give values to the templates' arguments.
                            items:
                              description: Argument is a named value.
                              properties:
                                name:
                                  description: Name is the NAME in {{args.NAME}}.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                value:
                                  description: Value is the text itself.
                                  maxLength: 16384
                                  type: string
                                valueFrom:
                                  description: ValueFrom takes the text from elsewhere.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    fieldRef:
                                      description: FieldRef reads a field of the Rollout
                                        when the run starts.
                                      properties:
                                        fieldPath:
                                          description: FieldPath is such as metadata.name,
                                            metadata.labels['team'] or spec.template.spec.containers[0].image.
                                          maxLength: 512
                                          minLength: 1
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                    podTemplateHashValue:
                                      description: PodTemplateHashValue is the hash
                                        of the Rollout's Stable or Latest revision.
                                      enum:
                                      - Stable
                                      - Latest
                                      type: string
                                    secretKeyRef:
                                      description: SecretKeyRef reads a Secret in
                                        the run's namespace, anew for each measurement.
                                      properties:
                                        key:
                                          description: Key in the Secret.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                        name:
                                          description: Name of the Secret.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - key
                                      - name
                                      type: object
                                  type: object
                              required:
                              - name
                              type: object
                              x-kubernetes-validations:
                              - message: set either value or valueFrom
                                rule: '!(has(self.value) && has(self.valueFrom))'
                            maxItems: 50
                            type: array
                          dryRun:
                            description: DryRun lists metrics that are measured and
                              reported, but decide nothing.
                            items:
                              description: DryRun selects metrics that decide nothing.
                              properties:
                                metricName:
                                  description: MetricName is a metric's name, or a
                                    regular expression for whole names.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - metricName
                              type: object
                            maxItems: 50
                            type: array
                          measurementRetention:
                            description: MeasurementRetention says how many measurements
                              of a metric status keeps. The default is 10.
                            items:
                              description: MeasurementRetention says how many measurements
                                of some metrics status keeps.
                              properties:
                                limit:
                                  description: Limit is how many of the latest are
                                    kept.
                                  format: int32
                                  maximum: 100
                                  minimum: 1
                                  type: integer
                                metricName:
                                  description: MetricName is a metric's name, or a
                                    regular expression for whole names.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - limit
                              - metricName
                              type: object
                            maxItems: 50
                            type: array
                          templates:
                            description: Templates are merged into one run.
                            items:
                              description: AnalysisTemplateRef names a template.
                              properties:
                                clusterScope:
                                  description: ClusterScope says that it is a ClusterAnalysisTemplate.
                                  type: boolean
                                templateName:
                                  description: TemplateName is the template's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - templateName
                              type: object
                            maxItems: 20
                            minItems: 1
                            type: array
                        required:
                        - templates
                        type: object
                      previewMetadata:
                        description: PreviewMetadata is put on the new revision's
                          pods until the switch.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to set.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to set.
                            type: object
                        type: object
                      previewReplicaCount:
                        description: PreviewReplicaCount is the new revision's size
                          until it is promoted. By default it has its full size.
                        format: int32
                        maximum: 10000
                        minimum: 0
                        type: integer
                      previewService:
                        description: PreviewService is a Service of yours that selects
                          the new revision.
                        type: string
                      scaleDownDelayRevisionLimit:
                        description: ScaleDownDelayRevisionLimit is how many old revisions
                          may wait out the delay. Older ones wait at most 10 seconds.
                        format: int32
                        minimum: 0
                        type: integer
                      scaleDownDelaySeconds:
                        description: ScaleDownDelaySeconds is how long pods stay after
                          their weight has left the router. The default is 30. It
                          needs a router or blueGreen.
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                  canary:
                    description: Canary moves requests step by step.
                    properties:
                      abortScaleDownDelaySeconds:
                        description: AbortScaleDownDelaySeconds is the same for an
                          aborted revision. The default is 30, and 0 keeps its pods.
                        format: int32
                        minimum: 0
                        type: integer
                      analysis:
                        description: Analysis runs in the background during the steps.
                        properties:
                          analysisRunMetadata:
                            description: AnalysisRunMetadata is put on the run.
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: Annotations to set.
                                type: object
                              labels:
                                additionalProperties:
                                  type: string
                                description: Labels to set.
                                type: object
                            type: object
                          args:
                            description: Args give values to the templates' arguments.
                            items:
                              description: Argument is a named value.
                              properties:
                                name:
                                  description: Name is the NAME in {{args.NAME}}.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                value:
                                  description: Value is the text itself.
                                  maxLength: 16384
                                  type: string
                                valueFrom:
                                  description: ValueFrom takes the text from elsewhere.
                                  maxProperties: 1
                                  minProperties: 1
                                  properties:
                                    fieldRef:
                                      description: FieldRef reads a field of the Rollout
                                        when the run starts.
                                      properties:
                                        fieldPath:
                                          description: FieldPath is such as metadata.name,
                                            metadata.labels['team'] or spec.template.spec.containers[0].image.
                                          maxLength: 512
                                          minLength: 1
                                          type: string
                                      required:
                                      - fieldPath
                                      type: object
                                    podTemplateHashValue:
                                      description: PodTemplateHashValue is the hash
                                        of the Rollout's Stable or Latest revision.
                                      enum:
                                      - Stable
                                      - Latest
                                      type: string
                                    secretKeyRef:
                                      description: SecretKeyRef reads a Secret in
                                        the run's namespace, anew for each measurement.
                                      properties:
                                        key:
                                          description: Key in the Secret.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                        name:
                                          description: Name of the Secret.
                                          maxLength: 253
                                          minLength: 1
                                          type: string
                                      required:
                                      - key
                                      - name
                                      type: object
                                  type: object
                              required:
                              - name
                              type: object
                              x-kubernetes-validations:
                              - message: set either value or valueFrom
                                rule: '!(has(self.value) && has(self.valueFrom))'
                            maxItems: 50
                            type: array
                          dryRun:
                            description: DryRun lists metrics that are measured and
                              reported, but decide nothing.
                            items:
                              description: DryRun selects metrics that decide nothing.
                              properties:
                                metricName:
                                  description: MetricName is a metric's name, or a
                                    regular expression for whole names.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - metricName
                              type: object
                            maxItems: 50
                            type: array
                          measurementRetention:
                            description: MeasurementRetention says how many measurements
                              of a metric status keeps. The default is 10.
                            items:
                              description: MeasurementRetention says how many measurements
                                of some metrics status keeps.
                              properties:
                                limit:
                                  description: Limit is how many of the latest are
                                    kept.
                                  format: int32
                                  maximum: 100
                                  minimum: 1
                                  type: integer
                                metricName:
                                  description: MetricName is a metric's name, or a
                                    regular expression for whole names.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - limit
                              - metricName
                              type: object
                            maxItems: 50
                            type: array
                          startingStep:
                            description: StartingStep is the index of the step at
                              which it starts, from 0.
                            format: int32
                            minimum: 0
                            type: integer
                          templates:
                            description: Templates are merged into one run.
                            items:
                              description: AnalysisTemplateRef names a template.
                              properties:
                                clusterScope:
                                  description: ClusterScope says that it is a ClusterAnalysisTemplate.
                                  type: boolean
                                templateName:
                                  description: TemplateName is the template's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - templateName
                              type: object
                            maxItems: 20
                            minItems: 1
                            type: array
                        required:
                        - templates
                        type: object
                      antiAffinity:
                        description: AntiAffinity keeps new pods off the nodes of
                          stable pods.
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: Preferred keeps them apart where the scheduler
                              can.
                            properties:
                              weight:
                                description: Weight of the preference.
                                format: int32
                                maximum: 100
                                minimum: 1
                                type: integer
                            required:
                            - weight
                            type: object
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: Required leaves a new pod pending until a
                              node without stable pods has room.
                            type: object
                        type: object
                      canaryMetadata:
                        description: CanaryMetadata is put on the new revision's pods
                          during a release, without restarting them.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to set.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to set.
                            type: object
                        type: object
                      canaryService:
                        description: CanaryService is a Service of yours that is kept
                          selecting the new revision.
                        type: string
                      dynamicStableScale:
                        description: DynamicStableScale shrinks the stable revision
                          as its weight falls. By default it keeps all its pods. It
                          needs a router.
                        type: boolean
                      maxSurge:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          MaxSurge is how many pods may exist beyond replicas, as a number or percentage, rounded up. Without a
                          router the default is 25%. With one it applies if it is set along with dynamicStableScale.
                          A restart replaces this many pods at a time.
                        x-kubernetes-int-or-string: true
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        description: |-
                          MaxUnavailable is how many of replicas may be missing, as a number or percentage, rounded down.
                          Without a router the default is 25%. A restart uses it only if it is set.
                        x-kubernetes-int-or-string: true
                      minPodsPerReplicaSet:
                        description: MinPodsPerReplicaSet is the least pods of a revision
                          that is sized for a weight, up to replicas. It needs a router.
                        format: int32
                        minimum: 0
                        type: integer
                      pingPong:
                        description: PingPong names two Services of yours that swap
                          the stable and canary roles at each promotion.
                        properties:
                          pingService:
                            description: PingService is the first stable Service.
                            minLength: 1
                            type: string
                          pongService:
                            description: PongService is the first canary Service.
                            minLength: 1
                            type: string
                        required:
                        - pingService
                        - pongService
                        type: object
                      replicaProgressThreshold:
                        description: ReplicaProgressThreshold lets a step finish before
                          all its pods are ready.
                        properties:
                          type:
                            description: Type is the unit of value.
                            enum:
                            - Percent
                            - Pods
                            type: string
                          value:
                            description: Value is how much of the step's size must
                              be ready.
                            format: int32
                            minimum: 1
                            type: integer
                        required:
                        - type
                        - value
                        type: object
                        x-kubernetes-validations:
                        - fieldPath: .value
                          message: a percentage is at most 100
                          rule: self.type != 'Percent' || self.value <= 100
                      scaleDownDelayRevisionLimit:
                        description: ScaleDownDelayRevisionLimit is how many old revisions
                          may wait out the delay. Older ones wait at most 10 seconds.
                        format: int32
                        minimum: 0
                        type: integer
                      scaleDownDelaySeconds:
                        description: ScaleDownDelaySeconds is how long pods stay after
                          their weight has left the router. The default is 30. It
                          needs a router or blueGreen.
                        format: int32
                        minimum: 0
                        type: integer
                      stableMetadata:
                        description: StableMetadata is put on the stable revision's
                          pods, without restarting them.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to set.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to set.
                            type: object
                        type: object
                      stableService:
                        description: StableService is a Service of yours that is kept
                          selecting the stable revision.
                        type: string
                      steps:
                        description: Steps that a new revision goes through before
                          it gets all requests.
                        items:
                          description: CanaryStep is exactly one action.
                          maxProperties: 1
                          minProperties: 1
                          properties:
                            analysis:
                              description: Analysis waits for an AnalysisRun to succeed.
                              properties:
                                analysisRunMetadata:
                                  description: AnalysisRunMetadata is put on the run.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations to set.
                                      type: object
                                    labels:
                                      additionalProperties:
                                        type: string
                                      description: Labels to set.
                                      type: object
                                  type: object
                                args:
                                  description: Args give values to the templates'
                                    arguments.
                                  items:
                                    description: Argument is a named value.
                                    properties:
                                      name:
                                        description: Name is the NAME in {{args.NAME}}.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                      value:
                                        description: Value is the text itself.
                                        maxLength: 16384
                                        type: string
                                      valueFrom:
                                        description: ValueFrom takes the text from
                                          elsewhere.
                                        maxProperties: 1
                                        minProperties: 1
                                        properties:
                                          fieldRef:
                                            description: FieldRef reads a field of
                                              the Rollout when the run starts.
                                            properties:
                                              fieldPath:
                                                description: FieldPath is such as
                                                  metadata.name, metadata.labels['team']
                                                  or spec.template.spec.containers[0].image.
                                                maxLength: 512
                                                minLength: 1
                                                type: string
                                            required:
                                            - fieldPath
                                            type: object
                                          podTemplateHashValue:
                                            description: PodTemplateHashValue is the
                                              hash of the Rollout's Stable or Latest
                                              revision.
                                            enum:
                                            - Stable
                                            - Latest
                                            type: string
                                          secretKeyRef:
                                            description: SecretKeyRef reads a Secret
                                              in the run's namespace, anew for each
                                              measurement.
                                            properties:
                                              key:
                                                description: Key in the Secret.
                                                maxLength: 253
                                                minLength: 1
                                                type: string
                                              name:
                                                description: Name of the Secret.
                                                maxLength: 253
                                                minLength: 1
                                                type: string
                                            required:
                                            - key
                                            - name
                                            type: object
                                        type: object
                                    required:
                                    - name
                                    type: object
                                    x-kubernetes-validations:
                                    - message: set either value or valueFrom
                                      rule: '!(has(self.value) && has(self.valueFrom))'
                                  maxItems: 50
                                  type: array
                                dryRun:
                                  description: DryRun lists metrics that are measured
                                    and reported, but decide nothing.
                                  items:
                                    description: DryRun selects metrics that decide
                                      nothing.
                                    properties:
                                      metricName:
                                        description: MetricName is a metric's name,
                                          or a regular expression for whole names.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - metricName
                                    type: object
                                  maxItems: 50
                                  type: array
                                measurementRetention:
                                  description: MeasurementRetention says how many
                                    measurements of a metric status keeps. The default
                                    is 10.
                                  items:
                                    description: MeasurementRetention says how many
                                      measurements of some metrics status keeps.
                                    properties:
                                      limit:
                                        description: Limit is how many of the latest
                                          are kept.
                                        format: int32
                                        maximum: 100
                                        minimum: 1
                                        type: integer
                                      metricName:
                                        description: MetricName is a metric's name,
                                          or a regular expression for whole names.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - limit
                                    - metricName
                                    type: object
                                  maxItems: 50
                                  type: array
                                templates:
                                  description: Templates are merged into one run.
                                  items:
                                    description: AnalysisTemplateRef names a template.
                                    properties:
                                      clusterScope:
                                        description: ClusterScope says that it is
                                          a ClusterAnalysisTemplate.
                                        type: boolean
                                      templateName:
                                        description: TemplateName is the template's
                                          name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - templateName
                                    type: object
                                  maxItems: 20
                                  minItems: 1
                                  type: array
                              required:
                              - templates
                              type: object
                            experiment:
                              description: Experiment runs temporary revisions.
                              properties:
                                analyses:
                                  description: Analyses start once all revisions are
                                    serving. One that fails aborts the release.
                                  items:
                                    description: ExperimentAnalysis is one analysis
                                      of an experiment.
                                    properties:
                                      args:
                                        description: |-
                                          Args give values to the template's arguments. In a value, {{templates.NAME.podTemplateHash}},
                                          {{templates.NAME.replicaset.name}} and {{templates.NAME.service.name}} describe the experiment's revision NAME.
                                        items:
                                          description: Argument is a named value.
                                          properties:
                                            name:
                                              description: Name is the NAME in {{args.NAME}}.
                                              maxLength: 253
                                              minLength: 1
                                              type: string
                                            value:
                                              description: Value is the text itself.
                                              maxLength: 16384
                                              type: string
                                            valueFrom:
                                              description: ValueFrom takes the text
                                                from elsewhere.
                                              maxProperties: 1
                                              minProperties: 1
                                              properties:
                                                fieldRef:
                                                  description: FieldRef reads a field
                                                    of the Rollout when the run starts.
                                                  properties:
                                                    fieldPath:
                                                      description: FieldPath is such
                                                        as metadata.name, metadata.labels['team']
                                                        or spec.template.spec.containers[0].image.
                                                      maxLength: 512
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                podTemplateHashValue:
                                                  description: PodTemplateHashValue
                                                    is the hash of the Rollout's Stable
                                                    or Latest revision.
                                                  enum:
                                                  - Stable
                                                  - Latest
                                                  type: string
                                                secretKeyRef:
                                                  description: SecretKeyRef reads
                                                    a Secret in the run's namespace,
                                                    anew for each measurement.
                                                  properties:
                                                    key:
                                                      description: Key in the Secret.
                                                      maxLength: 253
                                                      minLength: 1
                                                      type: string
                                                    name:
                                                      description: Name of the Secret.
                                                      maxLength: 253
                                                      minLength: 1
                                                      type: string
                                                  required:
                                                  - key
                                                  - name
                                                  type: object
                                              type: object
                                          required:
                                          - name
                                          type: object
                                          x-kubernetes-validations:
                                          - message: set either value or valueFrom
                                            rule: '!(has(self.value) && has(self.valueFrom))'
                                        maxItems: 50
                                        type: array
                                      clusterScope:
                                        description: ClusterScope says that it is
                                          a ClusterAnalysisTemplate.
                                        type: boolean
                                      name:
                                        description: Name identifies it in the experiment.
                                        maxLength: 63
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                        type: string
                                      requiredForCompletion:
                                        description: RequiredForCompletion keeps the
                                          experiment running until this analysis has
                                          passed.
                                        type: boolean
                                      templateName:
                                        description: TemplateName is the template's
                                          name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    - templateName
                                    type: object
                                  maxItems: 8
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                analysisRunMetadata:
                                  description: AnalysisRunMetadata is put on the analyses'
                                    runs.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations to set.
                                      type: object
                                    labels:
                                      additionalProperties:
                                        type: string
                                      description: Labels to set.
                                      type: object
                                  type: object
                                dryRun:
                                  description: DryRun lists metrics of the analyses
                                    that decide nothing.
                                  items:
                                    description: DryRun selects metrics that decide
                                      nothing.
                                    properties:
                                      metricName:
                                        description: MetricName is a metric's name,
                                          or a regular expression for whole names.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - metricName
                                    type: object
                                  maxItems: 50
                                  type: array
                                duration:
                                  description: |-
                                    Duration is how long they run once all are serving, such as 10m. Analyses that are required for completion
                                    take its place: the experiment ends when those have passed. With neither, it runs until a promote.
                                  pattern: ^([0-9]{1,9}(\.[0-9]{1,9})?(ms|s|m|h)){1,4}$
                                  type: string
                                templates:
                                  description: Templates lists the temporary revisions.
                                  items:
                                    description: ExperimentTemplate is one temporary
                                      revision.
                                    properties:
                                      metadata:
                                        description: Metadata is added to its pods.
                                        properties:
                                          annotations:
                                            additionalProperties:
                                              type: string
                                            description: Annotations to set.
                                            type: object
                                          labels:
                                            additionalProperties:
                                              type: string
                                            description: Labels to set.
                                            type: object
                                        type: object
                                      name:
                                        description: Name identifies it in the experiment.
                                        maxLength: 63
                                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                        type: string
                                      replicas:
                                        description: Replicas is its size. By default
                                          it is sized for its weight, with at least
                                          one pod.
                                        format: int32
                                        maximum: 10000
                                        minimum: 1
                                        type: integer
                                      selector:
                                        description: Selector must match the labels
                                          that its pods then have. As for every revision,
                                          Ballast finds them by labels of its own.
                                        properties:
                                          matchExpressions:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  items:
                                                    type: string
                                                  type: array
                                                  x-kubernetes-list-type: atomic
                                              required:
                                              - key
                                              - operator
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          matchLabels:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      specRef:
                                        description: SpecRef is the revision whose
                                          pod template it runs.
                                        enum:
                                        - stable
                                        - canary
                                        type: string
                                      weight:
                                        description: Weight is the percentage of requests
                                          that it takes from stable.
                                        minimum: 0
                                        type: number
                                    required:
                                    - name
                                    - specRef
                                    type: object
                                  maxItems: 8
                                  minItems: 1
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                              required:
                              - templates
                              type: object
                            pause:
                              description: Pause waits for a time, or for a promote.
                              properties:
                                duration:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: Duration is seconds (30 or "30") or
                                    has units (500ms, 1h30m). Without it the step
                                    waits for a promote.
                                  maxLength: 64
                                  pattern: ^([0-9]{1,9}|([0-9]{1,9}(\.[0-9]{1,9})?(ms|s|m|h)){1,4})$
                                  x-kubernetes-int-or-string: true
                                  x-kubernetes-validations:
                                  - message: a duration cannot be negative
                                    rule: type(self) == string || self >= 0
                              type: object
                            setCanaryScale:
                              description: SetCanaryScale sizes the new revision apart
                                from its weight.
                              properties:
                                matchTrafficWeight:
                                  description: MatchTrafficWeight sizes it by its
                                    weight again.
                                  type: boolean
                                replicas:
                                  description: Replicas gives it this many pods.
                                  format: int32
                                  maximum: 10000
                                  minimum: 0
                                  type: integer
                                weight:
                                  description: Weight sizes it for this percentage
                                    of requests.
                                  minimum: 0
                                  type: number
                              type: object
                              x-kubernetes-validations:
                              - message: 'set exactly one of weight, replicas and
                                  matchTrafficWeight: true'
                                rule: '[has(self.weight), has(self.replicas), has(self.matchTrafficWeight)
                                  && self.matchTrafficWeight].exists_one(set, set)'
                            setHeaderRoute:
                              description: SetHeaderRoute sends requests with certain
                                headers to the new revision.
                              properties:
                                match:
                                  description: Match lists headers that a request
                                    must all have. Without any, the step removes the
                                    route.
                                  items:
                                    description: HeaderMatch tests one header.
                                    properties:
                                      headerName:
                                        description: HeaderName is the header to test.
                                        maxLength: 256
                                        minLength: 1
                                        type: string
                                      headerValue:
                                        description: HeaderValue is what the header
                                          must hold.
                                        maxProperties: 1
                                        minProperties: 1
                                        properties:
                                          exact:
                                            description: Exact is the whole text.
                                            maxLength: 1024
                                            type: string
                                          prefix:
                                            description: Prefix is how the text begins.
                                            maxLength: 1024
                                            type: string
                                          regex:
                                            description: Regex is an RE2 expression.
                                            maxLength: 1024
                                            type: string
                                        type: object
                                    required:
                                    - headerName
                                    - headerValue
                                    type: object
                                  maxItems: 16
                                  type: array
                                name:
                                  description: Name identifies the route. A later
                                    step with the same name replaces it.
                                  maxLength: 63
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              type: object
                            setMirrorRoute:
                              description: SetMirrorRoute copies requests to the new
                                revision.
                              properties:
                                match:
                                  description: |-
                                    Match lists kinds of request; one that fits any of them is mirrored.
                                    Without any, the step removes the route.
                                  items:
                                    description: RequestMatch fits a request that
                                      passes all of its tests.
                                    properties:
                                      headers:
                                        additionalProperties:
                                          description: StringMatch tests text in exactly
                                            one way.
                                          maxProperties: 1
                                          minProperties: 1
                                          properties:
                                            exact:
                                              description: Exact is the whole text.
                                              maxLength: 1024
                                              type: string
                                            prefix:
                                              description: Prefix is how the text
                                                begins.
                                              maxLength: 1024
                                              type: string
                                            regex:
                                              description: Regex is an RE2 expression.
                                              maxLength: 1024
                                              type: string
                                          type: object
                                        description: Headers tests headers by name.
                                        maxProperties: 16
                                        type: object
                                      method:
                                        description: Method tests the HTTP method.
                                        maxProperties: 1
                                        minProperties: 1
                                        properties:
                                          exact:
                                            description: Exact is the whole text.
                                            maxLength: 1024
                                            type: string
                                          prefix:
                                            description: Prefix is how the text begins.
                                            maxLength: 1024
                                            type: string
                                          regex:
                                            description: Regex is an RE2 expression.
                                            maxLength: 1024
                                            type: string
                                        type: object
                                      path:
                                        description: Path tests the URL's path.
                                        maxProperties: 1
                                        minProperties: 1
                                        properties:
                                          exact:
                                            description: Exact is the whole text.
                                            maxLength: 1024
                                            type: string
                                          prefix:
                                            description: Prefix is how the text begins.
                                            maxLength: 1024
                                            type: string
                                          regex:
                                            description: Regex is an RE2 expression.
                                            maxLength: 1024
                                            type: string
                                        type: object
                                    type: object
                                  maxItems: 16
                                  type: array
                                name:
                                  description: Name identifies the route. A later
                                    step with the same name replaces it.
                                  maxLength: 63
                                  minLength: 1
                                  type: string
                                percentage:
                                  description: Percentage of the matching requests
                                    to mirror. The default is 100.
                                  format: int32
                                  maximum: 100
                                  minimum: 0
                                  type: integer
                              required:
                              - name
                              type: object
                            setWeight:
                              description: 'SetWeight gives the new revision this
                                percentage of requests: 0 to 100, in steps of 0.01.'
                              minimum: 0
                              type: number
                          type: object
                        maxItems: 200
                        type: array
                      trafficRouting:
                        description: TrafficRouting chooses a router other than Skipper,
                          and orders managed routes.
                        properties:
                          alb:
                            description: ALB sets weights in Ingresses of yours, for
                              the AWS Load Balancer Controller.
                            properties:
                              annotationPrefix:
                                description: AnnotationPrefix is the one that your
                                  load balancer controller reads. The default is alb.ingress.kubernetes.io.
                                maxLength: 253
                                type: string
                              ingress:
                                description: Ingress is short for one entry of ingresses.
                                maxLength: 253
                                type: string
                              ingresses:
                                description: Ingresses are the Ingresses to split,
                                  in the Rollout's namespace.
                                items:
                                  type: string
                                maxItems: 32
                                type: array
                              rootService:
                                description: |-
                                  RootService is the name of the action: the backend of the paths to split, with the port use-annotation.
                                  The default is stableService.
                                maxLength: 55
                                type: string
                              servicePort:
                                description: ServicePort is the port of the two Services
                                  to which requests go.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              stickinessConfig:
                                description: StickinessConfig keeps a client on the
                                  Service that it reached first.
                                properties:
                                  durationSeconds:
                                    description: DurationSeconds is how long a client
                                      stays, from 1 to 604800.
                                    format: int64
                                    type: integer
                                  enabled:
                                    description: Enabled turns it on.
                                    type: boolean
                                required:
                                - enabled
                                type: object
                                x-kubernetes-validations:
                                - message: set durationSeconds to between 1 and 604800,
                                    which is 7 days
                                  rule: '!self.enabled || (has(self.durationSeconds)
                                    && self.durationSeconds >= 1 && self.durationSeconds
                                    <= 604800)'
                            required:
                            - servicePort
                            type: object
                            x-kubernetes-validations:
                            - message: set either ingress or ingresses
                              rule: has(self.ingress) != has(self.ingresses)
                          ambassador:
                            description: Ambassador is refused.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-validations:
                            - message: 'Ballast does not have this router: use gatewayAPI,
                                istio, smi, nginx, alb or plugins, or Skipper through
                                spec.ingress or spec.routegroup'
                              rule: "false"
                          apisix:
                            description: Apisix is refused.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-validations:
                            - message: 'Ballast does not have this router: use gatewayAPI,
                                istio, smi, nginx, alb or plugins, or Skipper through
                                spec.ingress or spec.routegroup'
                              rule: "false"
                          appMesh:
                            description: AppMesh is refused.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-validations:
                            - message: 'Ballast does not have this router: use gatewayAPI,
                                istio, smi, nginx, alb or plugins, or Skipper through
                                spec.ingress or spec.routegroup'
                              rule: "false"
                          gatewayAPI:
                            description: GatewayAPI sets weights in HTTPRoutes of
                              yours.
                            properties:
                              httpRoute:
                                description: HTTPRoute is short for an entry of httpRoutes
                                  with useHeaderRoutes.
                                maxLength: 253
                                type: string
                              httpRoutes:
                                description: HTTPRoutes are the routes to split.
                                items:
                                  description: HTTPRouteRef names an HTTPRoute and
                                    says which managed routes it takes.
                                  properties:
                                    name:
                                      description: Name of the HTTPRoute.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                    useHeaderRoutes:
                                      description: UseHeaderRoutes lets setHeaderRoute
                                        add rules to it.
                                      type: boolean
                                    useMirrorRoutes:
                                      description: |-
                                        UseMirrorRoutes lets setMirrorRoute add rules to it. Set it only if your gateway implements the
                                        RequestMirror filter: one that does not, such as Traefik, fails the matching requests.
                                      type: boolean
                                  required:
                                  - name
                                  type: object
                                maxItems: 32
                                type: array
                              namespace:
                                description: Namespace of the routes. It can only
                                  be the Rollout's.
                                maxLength: 63
                                type: string
                            type: object
                          istio:
                            description: Istio sets weights in VirtualServices of
                              yours.
                            properties:
                              destinationRule:
                                description: DestinationRule splits between two of
                                  its subsets instead of two Services.
                                properties:
                                  additionalSubsetNames:
                                    description: |-
                                      AdditionalSubsetNames are further subsets that must exist. They keep their share of a route, as
                                      every other destination does.
                                    items:
                                      type: string
                                    maxItems: 100
                                    type: array
                                  canarySubsetName:
                                    description: CanarySubsetName is the subset for
                                      the new revision.
                                    minLength: 1
                                    type: string
                                  name:
                                    description: Name of the DestinationRule, in the
                                      Rollout's namespace.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  stableSubsetName:
                                    description: StableSubsetName is the subset for
                                      the stable revision.
                                    minLength: 1
                                    type: string
                                required:
                                - canarySubsetName
                                - name
                                - stableSubsetName
                                type: object
                              virtualService:
                                description: VirtualService is short for one entry
                                  of virtualServices.
                                properties:
                                  name:
                                    description: Name of the VirtualService, in the
                                      Rollout's namespace.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  routes:
                                    description: Routes names HTTP routes.
                                    items:
                                      type: string
                                    maxItems: 100
                                    type: array
                                  tcpRoutes:
                                    description: TCPRoutes chooses TCP routes.
                                    items:
                                      description: TCPRouteRef chooses TCP routes.
                                      properties:
                                        port:
                                          description: Port that the route matches.
                                          format: int64
                                          type: integer
                                      type: object
                                    maxItems: 100
                                    type: array
                                  tlsRoutes:
                                    description: TLSRoutes chooses TLS routes.
                                    items:
                                      description: TLSRouteRef chooses the TLS routes
                                        that match all that it sets.
                                      properties:
                                        port:
                                          description: Port that the route matches.
                                          format: int64
                                          type: integer
                                        sniHosts:
                                          description: SNIHosts are all the hosts
                                            that the route matches.
                                          items:
                                            type: string
                                          type: array
                                      type: object
                                    maxItems: 100
                                    type: array
                                required:
                                - name
                                type: object
                              virtualServices:
                                description: VirtualServices are the VirtualServices
                                  to split.
                                items:
                                  description: |-
                                    VirtualServiceRef names a VirtualService and chooses among its routes. Where a list is empty, every
                                    route of that protocol that has both destinations is split.
                                  properties:
                                    name:
                                      description: Name of the VirtualService, in
                                        the Rollout's namespace.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                    routes:
                                      description: Routes names HTTP routes.
                                      items:
                                        type: string
                                      maxItems: 100
                                      type: array
                                    tcpRoutes:
                                      description: TCPRoutes chooses TCP routes.
                                      items:
                                        description: TCPRouteRef chooses TCP routes.
                                        properties:
                                          port:
                                            description: Port that the route matches.
                                            format: int64
                                            type: integer
                                        type: object
                                      maxItems: 100
                                      type: array
                                    tlsRoutes:
                                      description: TLSRoutes chooses TLS routes.
                                      items:
                                        description: TLSRouteRef chooses the TLS routes
                                          that match all that it sets.
                                        properties:
                                          port:
                                            description: Port that the route matches.
                                            format: int64
                                            type: integer
                                          sniHosts:
                                            description: SNIHosts are all the hosts
                                              that the route matches.
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      maxItems: 100
                                      type: array
                                  required:
                                  - name
                                  type: object
                                maxItems: 32
                                type: array
                            type: object
                          managedRoutes:
                            description: |-
                              ManagedRoutes orders header and mirror routes by name, highest precedence first. Routes that it
                              does not list follow in the order of their steps.
                            items:
                              description: NameRef names an object in the Rollout's
                                namespace.
                              properties:
                                name:
                                  description: Name of the object.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 32
                            type: array
                          maxTrafficWeight:
                            description: MaxTrafficWeight is the setWeight that means
                              all requests. The default is 100.
                            format: int32
                            minimum: 1
                            type: integer
                          nginx:
                            description: Nginx writes a canary Ingress beside Ingresses
                              of yours, for a controller that reads ingress-nginx's
                              annotations.
                            properties:
                              additionalIngressAnnotations:
                                additionalProperties:
                                  type: string
                                description: AdditionalIngressAnnotations go on each
                                  canary Ingress, with the prefix added to a key that
                                  lacks it.
                                type: object
                              annotationPrefix:
                                description: AnnotationPrefix is the one that your
                                  ingress controller reads. The default is nginx.ingress.kubernetes.io.
                                maxLength: 253
                                type: string
                              canaryIngressAnnotations:
                                additionalProperties:
                                  type: string
                                description: CanaryIngressAnnotations go on each canary
                                  Ingress as they are, and win over additionalIngressAnnotations.
                                type: object
                              stableIngress:
                                description: StableIngress is short for one entry
                                  of stableIngresses.
                                maxLength: 253
                                type: string
                              stableIngresses:
                                description: StableIngresses are the Ingresses to
                                  split, in the Rollout's namespace.
                                items:
                                  type: string
                                maxItems: 32
                                type: array
                            type: object
                            x-kubernetes-validations:
                            - message: set either stableIngress or stableIngresses
                              rule: has(self.stableIngress) != has(self.stableIngresses)
                          plugins:
                            additionalProperties:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: |-
                              Plugins holds the settings of one Argo Rollouts traffic-router plugin, under the name that the
                              controller's flag --traffic-router-plugin gives it.
                            maxProperties: 1
                            type: object
                          smi:
                            description: SMI sets weights in a TrafficSplit of yours.
                            properties:
                              rootService:
                                description: RootService is the Service that clients
                                  call. If it is set, a TrafficSplit of another Service
                                  is refused.
                                maxLength: 253
                                type: string
                              trafficSplitName:
                                description: TrafficSplitName is the Rollout's name
                                  by default.
                                maxLength: 253
                                type: string
                              version:
                                description: Version of split.smi-spec.io that your
                                  mesh serves. The default is v1alpha2.
                                enum:
                                - v1alpha2
                                - v1alpha3
                                - v1alpha4
                                type: string
                            type: object
                          traefik:
                            description: Traefik is refused. Traefik itself works
                              through gatewayAPI or nginx.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            x-kubernetes-validations:
                            - message: 'Ballast does not have this router: use gatewayAPI,
                                istio, smi, nginx, alb or plugins, or Skipper through
                                spec.ingress or spec.routegroup'
                              rule: "false"
                        type: object
                        x-kubernetes-validations:
                        - message: set at most one of gatewayAPI, istio, smi, nginx,
                            alb and plugins
                          rule: '[has(self.gatewayAPI), has(self.istio), has(self.smi),
                            has(self.nginx), has(self.alb), has(self.plugins)].filter(set,
                            set).size() <= 1'
                    type: object
                    x-kubernetes-validations:
                    - fieldPath: .steps
                      message: 'setWeight is a percentage: use 0 to 100'
                      rule: '!has(self.steps) || (has(self.trafficRouting) && has(self.trafficRouting.maxTrafficWeight))
                        || self.steps.all(s, !has(s.setWeight) || s.setWeight <= 100.0)'
                type: object
              takeOver:
                description: TakeOver names the Service that serves today. Its pods
                  stand as stable for the first release.
                properties:
                  serviceName:
                    description: ServiceName is its name.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  servicePort:
                    anyOf:
                    - type: integer
                    - type: string
                    description: ServicePort is the number or name of its port that
                      requests go to.
                    x-kubernetes-int-or-string: true
                required:
                - serviceName
                - servicePort
                type: object
              template:
                description: Template describes the pods. Changing it starts a release.
                properties:
                  metadata:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      creationTimestamp:
                        format: date-time
                        type: string
                      finalizers:
                        items:
                          type: string
                        type: array
                      generateName:
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
                    type: object
                  spec:
                    properties:
                      activeDeadlineSeconds:
                        format: int64
                        type: integer
                      affinity:
                        properties:
                          nodeAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    preference:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - preference
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                properties:
                                  nodeSelectorTerms:
                                    items:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchFields:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - nodeSelectorTerms
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          podAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          podAntiAffinity:
                            properties:
                              preferredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    podAffinityTerm:
                                      properties:
                                        labelSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        matchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        mismatchLabelKeys:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        namespaceSelector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        namespaces:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        topologyKey:
                                          type: string
                                      required:
                                      - topologyKey
                                      type: object
                                    weight:
                                      format: int32
                                      type: integer
                                  required:
                                  - podAffinityTerm
                                  - weight
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              requiredDuringSchedulingIgnoredDuringExecution:
                                items:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                        type: object
                      automountServiceAccountToken:
                        type: boolean
                      containers:
                        items:
                          properties:
                            args:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            env:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fileKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            default: false
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            not:
                                              maxLength: 0
                                              maximum: 0
                                              minLength: 1
                                              minimum: 1
                                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      secretKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                    type: object
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  prefix:
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                stopSignal:
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    type: string
                                  protocol:
                                    default: TCP
                                    type: string
                                required:
                                - containerPort
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                limits:
                                  additionalProperties:
                                    maxLength: 64
                                    not:
                                      maxLength: 0
                                      maximum: 0
                                      minLength: 1
                                      minimum: 1
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxLength: 64
                                    not:
                                      maxLength: 0
                                      maximum: 0
                                      minLength: 1
                                      minimum: 1
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                              type: object
                            restartPolicy:
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        type: array
                                        x-kubernetes-list-type: set
                                    required:
                                    - operator
                                    type: object
                                required:
                                - action
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    drop:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            terminationMessagePath:
                              type: string
                            terminationMessagePolicy:
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - devicePath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - devicePath
                              x-kubernetes-list-type: map
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    type: string
                                  subPath:
                                    type: string
                                  subPathExpr:
                                    type: string
                                required:
                                - mountPath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - mountPath
                              x-kubernetes-list-type: map
                            workingDir:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      dnsConfig:
                        properties:
                          nameservers:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          options:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          searches:
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      dnsPolicy:
                        type: string
                      enableServiceLinks:
                        type: boolean
                      ephemeralContainers:
                        items:
                          properties:
                            args:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            env:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fileKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            default: false
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            not:
                                              maxLength: 0
                                              maximum: 0
                                              minLength: 1
                                              minimum: 1
                                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      secretKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                    type: object
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  prefix:
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                stopSignal:
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    type: string
                                  protocol:
                                    default: TCP
                                    type: string
                                required:
                                - containerPort
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                limits:
                                  additionalProperties:
                                    maxLength: 64
                                    not:
                                      maxLength: 0
                                      maximum: 0
                                      minLength: 1
                                      minimum: 1
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxLength: 64
                                    not:
                                      maxLength: 0
                                      maximum: 0
                                      minLength: 1
                                      minimum: 1
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                              type: object
                            restartPolicy:
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        type: array
                                        x-kubernetes-list-type: set
                                    required:
                                    - operator
                                    type: object
                                required:
                                - action
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    drop:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            targetContainerName:
                              type: string
                            terminationMessagePath:
                              type: string
                            terminationMessagePolicy:
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - devicePath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - devicePath
                              x-kubernetes-list-type: map
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    type: string
                                  subPath:
                                    type: string
                                  subPathExpr:
                                    type: string
                                required:
                                - mountPath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - mountPath
                              x-kubernetes-list-type: map
                            workingDir:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      evictionResponders:
                        items:
                          properties:
                            name:
                              minLength: 1
                              type: string
                            priority:
                              format: int32
                              maximum: 100000
                              minimum: 0
                              type: integer
                          required:
                          - name
                          - priority
                          type: object
                          x-kubernetes-map-type: atomic
                        maxItems: 10
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      hostAliases:
                        items:
                          properties:
                            hostnames:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            ip:
                              type: string
                          required:
                          - ip
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      hostIPC:
                        type: boolean
                      hostNetwork:
                        type: boolean
                      hostPID:
                        type: boolean
                      hostUsers:
                        type: boolean
                      hostname:
                        type: string
                      hostnameOverride:
                        type: string
                      imagePullSecrets:
                        items:
                          properties:
                            name:
                              default: ""
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
                        x-kubernetes-list-type: atomic
                      initContainers:
                        items:
                          properties:
                            args:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            command:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            env:
                              items:
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                  valueFrom:
                                    properties:
                                      configMapKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      fileKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          optional:
                                            default: false
                                            type: boolean
                                          path:
                                            type: string
                                          volumeName:
                                            type: string
                                        required:
                                        - key
                                        - path
                                        - volumeName
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            not:
                                              maxLength: 0
                                              maximum: 0
                                              minLength: 1
                                              minimum: 1
                                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      secretKeyRef:
                                        properties:
                                          key:
                                            type: string
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        required:
                                        - key
                                        type: object
                                        x-kubernetes-map-type: atomic
                                    type: object
                                required:
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            envFrom:
                              items:
                                properties:
                                  configMapRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  prefix:
                                    type: string
                                  secretRef:
                                    properties:
                                      name:
                                        default: ""
                                        type: string
                                      optional:
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            image:
                              type: string
                            imagePullPolicy:
                              type: string
                            lifecycle:
                              properties:
                                postStart:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                preStop:
                                  properties:
                                    exec:
                                      properties:
                                        command:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                      type: object
                                    httpGet:
                                      properties:
                                        host:
                                          type: string
                                        httpHeaders:
                                          items:
                                            properties:
                                              name:
                                                type: string
                                              value:
                                                type: string
                                            required:
                                            - name
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        path:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                        protocol:
                                          type: string
                                        scheme:
                                          type: string
                                      required:
                                      - port
                                      type: object
                                    sleep:
                                      properties:
                                        seconds:
                                          format: int64
                                          type: integer
                                      required:
                                      - seconds
                                      type: object
                                    tcpSocket:
                                      properties:
                                        host:
                                          type: string
                                        port:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          x-kubernetes-int-or-string: true
                                      required:
                                      - port
                                      type: object
                                  type: object
                                stopSignal:
                                  type: string
                              type: object
                            livenessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            name:
                              type: string
                            ports:
                              items:
                                properties:
                                  containerPort:
                                    format: int32
                                    type: integer
                                  hostIP:
                                    type: string
                                  hostPort:
                                    format: int32
                                    type: integer
                                  name:
                                    type: string
                                  protocol:
                                    default: TCP
                                    type: string
                                required:
                                - containerPort
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            readinessProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            resizePolicy:
                              items:
                                properties:
                                  resourceName:
                                    type: string
                                  restartPolicy:
                                    type: string
                                required:
                                - resourceName
                                - restartPolicy
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            resources:
                              properties:
                                claims:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  type: array
                                  x-kubernetes-list-map-keys:
                                  - name
                                  x-kubernetes-list-type: map
                                limits:
                                  additionalProperties:
                                    maxLength: 64
                                    not:
                                      maxLength: 0
                                      maximum: 0
                                      minLength: 1
                                      minimum: 1
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    maxLength: 64
                                    not:
                                      maxLength: 0
                                      maximum: 0
                                      minLength: 1
                                      minimum: 1
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: object
                              type: object
                            restartPolicy:
                              type: string
                            restartPolicyRules:
                              items:
                                properties:
                                  action:
                                    type: string
                                  exitCodes:
                                    properties:
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          format: int32
                                          type: integer
                                        type: array
                                        x-kubernetes-list-type: set
                                    required:
                                    - operator
                                    type: object
                                required:
                                - action
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            securityContext:
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                capabilities:
                                  properties:
                                    add:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    drop:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  format: int64
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  format: int64
                                  type: integer
                                seLinuxOptions:
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                  type: object
                                seccompProfile:
                                  properties:
                                    localhostProfile:
                                      type: string
                                    type:
                                      type: string
                                  required:
                                  - type
                                  type: object
                                windowsOptions:
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                                  type: object
                              type: object
                            startupProbe:
                              properties:
                                exec:
                                  properties:
                                    command:
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                failureThreshold:
                                  format: int32
                                  type: integer
                                grpc:
                                  properties:
                                    mode:
                                      type: string
                                    port:
                                      format: int32
                                      type: integer
                                    service:
                                      default: ""
                                      type: string
                                  required:
                                  - port
                                  type: object
                                httpGet:
                                  properties:
                                    host:
                                      type: string
                                    httpHeaders:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                        required:
                                        - name
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    path:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                    scheme:
                                      type: string
                                  required:
                                  - port
                                  type: object
                                initialDelaySeconds:
                                  format: int32
                                  type: integer
                                periodSeconds:
                                  format: int32
                                  type: integer
                                successThreshold:
                                  format: int32
                                  type: integer
                                tcpSocket:
                                  properties:
                                    host:
                                      type: string
                                    port:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      x-kubernetes-int-or-string: true
                                  required:
                                  - port
                                  type: object
                                terminationGracePeriodSeconds:
                                  format: int64
                                  type: integer
                                timeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            stdin:
                              type: boolean
                            stdinOnce:
                              type: boolean
                            terminationMessagePath:
                              type: string
                            terminationMessagePolicy:
                              type: string
                            tty:
                              type: boolean
                            volumeDevices:
                              items:
                                properties:
                                  devicePath:
                                    type: string
                                  name:
                                    type: string
                                required:
                                - devicePath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - devicePath
                              x-kubernetes-list-type: map
                            volumeMounts:
                              items:
                                properties:
                                  bindMountOptions:
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  mountPath:
                                    type: string
                                  mountPropagation:
                                    type: string
                                  name:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  recursiveReadOnly:
                                    type: string
                                  subPath:
                                    type: string
                                  subPathExpr:
                                    type: string
                                required:
                                - mountPath
                                - name
                                type: object
                              type: array
                              x-kubernetes-list-map-keys:
                              - mountPath
                              x-kubernetes-list-type: map
                            workingDir:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      nodeName:
                        type: string
                      nodeSelector:
                        additionalProperties:
                          type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      os:
                        properties:
                          name:
                            type: string
                        required:
                        - name
                        type: object
                      overhead:
                        additionalProperties:
                          maxLength: 64
                          not:
                            maxLength: 0
                            maximum: 0
                            minLength: 1
                            minimum: 1
                          pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-preserve-unknown-fields: true
                        type: object
                      preemptionPolicy:
                        type: string
                      priority:
                        format: int32
                        type: integer
                      priorityClassName:
                        type: string
                      readinessGates:
                        items:
                          properties:
                            conditionType:
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      resourceClaims:
                        items:
                          properties:
                            name:
                              type: string
                            resourceClaimName:
                              type: string
                            resourceClaimTemplateName:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      resources:
                        properties:
                          claims:
                            items:
                              properties:
                                name:
                                  type: string
                                request:
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          limits:
                            additionalProperties:
                              maxLength: 64
                              not:
                                maxLength: 0
                                maximum: 0
                                minLength: 1
                                minimum: 1
                              pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                              x-kubernetes-preserve-unknown-fields: true
                            type: object
                          requests:
                            additionalProperties:
                              maxLength: 64
                              not:
                                maxLength: 0
                                maximum: 0
                                minLength: 1
                                minimum: 1
                              pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                              x-kubernetes-preserve-unknown-fields: true
                            type: object
                        type: object
                      restartPolicy:
                        type: string
                      runtimeClassName:
                        type: string
                      schedulerName:
                        type: string
                      schedulingGates:
                        items:
                          properties:
                            name:
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      schedulingGroup:
                        properties:
                          podGroupName:
                            type: string
                        type: object
                      securityContext:
                        properties:
                          appArmorProfile:
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                            required:
                            - type
                            type: object
                          fsGroup:
                            format: int64
                            type: integer
                          fsGroupChangePolicy:
                            type: string
                          runAsGroup:
                            format: int64
                            type: integer
                          runAsNonRoot:
                            type: boolean
                          runAsUser:
                            format: int64
                            type: integer
                          seLinuxChangePolicy:
                            type: string
                          seLinuxOptions:
                            properties:
                              level:
                                type: string
                              role:
                                type: string
                              type:
                                type: string
                              user:
                                type: string
                            type: object
                          seccompProfile:
                            properties:
                              localhostProfile:
                                type: string
                              type:
                                type: string
                            required:
                            - type
                            type: object
                          supplementalGroups:
                            items:
                              format: int64
                              type: integer
                            type: array
                            x-kubernetes-list-type: atomic
                          supplementalGroupsPolicy:
                            type: string
                          sysctls:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          windowsOptions:
                            properties:
                              gmsaCredentialSpec:
                                type: string
                              gmsaCredentialSpecName:
                                type: string
                              hostProcess:
                                type: boolean
                              runAsUserName:
                                type: string
                            type: object
                        type: object
                      serviceAccount:
                        type: string
                      serviceAccountName:
                        type: string
                      setHostnameAsFQDN:
                        type: boolean
                      shareProcessNamespace:
                        type: boolean
                      subdomain:
                        type: string
                      terminationGracePeriodSeconds:
                        format: int64
                        type: integer
                      tolerations:
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            operator:
                              type: string
                            tolerationSeconds:
                              format: int64
                              type: integer
                            value:
                              type: string
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      topologySpreadConstraints:
                        items:
                          properties:
                            labelSelector:
                              properties:
                                matchExpressions:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      operator:
                                        type: string
                                      values:
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            matchLabelKeys:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            maxSkew:
                              format: int32
                              type: integer
                            minDomains:
                              format: int32
                              type: integer
                            nodeAffinityPolicy:
                              type: string
                            nodeTaintsPolicy:
                              type: string
                            topologyKey:
                              type: string
                            whenUnsatisfiable:
                              type: string
                          required:
                          - maxSkew
                          - topologyKey
                          - whenUnsatisfiable
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - topologyKey
                        - whenUnsatisfiable
                        x-kubernetes-list-type: map
                      volumes:
                        items:
                          properties:
                            awsElasticBlockStore:
                              properties:
                                fsType:
                                  type: string
                                partition:
                                  format: int32
                                  type: integer
                                readOnly:
                                  type: boolean
                                volumeID:
                                  type: string
                              required:
                              - volumeID
                              type: object
                            azureDisk:
                              properties:
                                cachingMode:
                                  type: string
                                diskName:
                                  type: string
                                diskURI:
                                  type: string
                                fsType:
                                  default: ext4
                                  type: string
                                kind:
                                  type: string
                                readOnly:
                                  default: false
                                  type: boolean
                              required:
                              - diskName
                              - diskURI
                              type: object
                            azureFile:
                              properties:
                                readOnly:
                                  type: boolean
                                secretName:
                                  type: string
                                shareName:
                                  type: string
                              required:
                              - secretName
                              - shareName
                              type: object
                            cephfs:
                              properties:
                                monitors:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                path:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretFile:
                                  type: string
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                user:
                                  type: string
                              required:
                              - monitors
                              type: object
                            cinder:
                              properties:
                                fsType:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                volumeID:
                                  type: string
                              required:
                              - volumeID
                              type: object
                            configMap:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                name:
                                  default: ""
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            csi:
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  type: string
                                nodePublishSecretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                readOnly:
                                  type: boolean
                                volumeAttributes:
                                  additionalProperties:
                                    type: string
                                  type: object
                              required:
                              - driver
                              type: object
                            downwardAPI:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      fieldRef:
                                        properties:
                                          apiVersion:
                                            type: string
                                          fieldPath:
                                            type: string
                                        required:
                                        - fieldPath
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        type: string
                                      resourceFieldRef:
                                        properties:
                                          containerName:
                                            type: string
                                          divisor:
                                            maxLength: 64
                                            not:
                                              maxLength: 0
                                              maximum: 0
                                              minLength: 1
                                              minimum: 1
                                            pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                            x-kubernetes-preserve-unknown-fields: true
                                          resource:
                                            type: string
                                        required:
                                        - resource
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            emptyDir:
                              properties:
                                medium:
                                  type: string
                                mode:
                                  format: int32
                                  type: integer
                                sizeLimit:
                                  maxLength: 64
                                  not:
                                    maxLength: 0
                                    maximum: 0
                                    minLength: 1
                                    minimum: 1
                                  pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                            ephemeral:
                              properties:
                                volumeClaimTemplate:
                                  properties:
                                    metadata:
                                      properties:
                                        annotations:
                                          additionalProperties:
                                            type: string
                                          type: object
                                        creationTimestamp:
                                          format: date-time
                                          type: string
                                        finalizers:
                                          items:
                                            type: string
                                          type: array
                                        generateName:
                                          type: string
                                        labels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                        name:
                                          type: string
                                        namespace:
                                          type: string
                                      type: object
                                    spec:
                                      properties:
                                        accessModes:
                                          items:
                                            type: string
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        dataSource:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        dataSourceRef:
                                          properties:
                                            apiGroup:
                                              type: string
                                            kind:
                                              type: string
                                            name:
                                              type: string
                                            namespace:
                                              type: string
                                          required:
                                          - kind
                                          - name
                                          type: object
                                        resources:
                                          properties:
                                            limits:
                                              additionalProperties:
                                                maxLength: 64
                                                not:
                                                  maxLength: 0
                                                  maximum: 0
                                                  minLength: 1
                                                  minimum: 1
                                                pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                            requests:
                                              additionalProperties:
                                                maxLength: 64
                                                not:
                                                  maxLength: 0
                                                  maximum: 0
                                                  minLength: 1
                                                  minimum: 1
                                                pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                                x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                          type: object
                                        selector:
                                          properties:
                                            matchExpressions:
                                              items:
                                                properties:
                                                  key:
                                                    type: string
                                                  operator:
                                                    type: string
                                                  values:
                                                    items:
                                                      type: string
                                                    type: array
                                                    x-kubernetes-list-type: atomic
                                                required:
                                                - key
                                                - operator
                                                type: object
                                              type: array
                                              x-kubernetes-list-type: atomic
                                            matchLabels:
                                              additionalProperties:
                                                type: string
                                              type: object
                                          type: object
                                          x-kubernetes-map-type: atomic
                                        storageClassName:
                                          type: string
                                        volumeAttributesClassName:
                                          type: string
                                        volumeMode:
                                          type: string
                                        volumeName:
                                          type: string
                                      type: object
                                  required:
                                  - spec
                                  type: object
                              type: object
                            fc:
                              properties:
                                fsType:
                                  type: string
                                lun:
                                  format: int32
                                  type: integer
                                readOnly:
                                  type: boolean
                                targetWWNs:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                wwids:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            flexVolume:
                              properties:
                                driver:
                                  type: string
                                fsType:
                                  type: string
                                options:
                                  additionalProperties:
                                    type: string
                                  type: object
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                              required:
                              - driver
                              type: object
                            flocker:
                              properties:
                                datasetName:
                                  type: string
                                datasetUUID:
                                  type: string
                              type: object
                            gcePersistentDisk:
                              properties:
                                fsType:
                                  type: string
                                partition:
                                  format: int32
                                  type: integer
                                pdName:
                                  type: string
                                readOnly:
                                  type: boolean
                              required:
                              - pdName
                              type: object
                            gitRepo:
                              properties:
                                directory:
                                  type: string
                                repository:
                                  type: string
                                revision:
                                  type: string
                              required:
                              - repository
                              type: object
                            glusterfs:
                              properties:
                                endpoints:
                                  type: string
                                path:
                                  type: string
                                readOnly:
                                  type: boolean
                              required:
                              - endpoints
                              - path
                              type: object
                            hostPath:
                              properties:
                                path:
                                  type: string
                                type:
                                  type: string
                              required:
                              - path
                              type: object
                            image:
                              properties:
                                pullPolicy:
                                  type: string
                                reference:
                                  type: string
                              type: object
                            iscsi:
                              properties:
                                chapAuthDiscovery:
                                  type: boolean
                                chapAuthSession:
                                  type: boolean
                                fsType:
                                  type: string
                                initiatorName:
                                  type: string
                                iqn:
                                  type: string
                                iscsiInterface:
                                  default: default
                                  type: string
                                lun:
                                  format: int32
                                  type: integer
                                portals:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                targetPortal:
                                  type: string
                              required:
                              - iqn
                              - lun
                              - targetPortal
                              type: object
                            name:
                              type: string
                            nfs:
                              properties:
                                path:
                                  type: string
                                readOnly:
                                  type: boolean
                                server:
                                  type: string
                              required:
                              - path
                              - server
                              type: object
                            persistentVolumeClaim:
                              properties:
                                claimName:
                                  type: string
                                readOnly:
                                  type: boolean
                              required:
                              - claimName
                              type: object
                            photonPersistentDisk:
                              properties:
                                fsType:
                                  type: string
                                pdID:
                                  type: string
                              required:
                              - pdID
                              type: object
                            portworxVolume:
                              properties:
                                fsType:
                                  type: string
                                readOnly:
                                  type: boolean
                                volumeID:
                                  type: string
                              required:
                              - volumeID
                              type: object
                            projected:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                sources:
                                  items:
                                    properties:
                                      clusterTrustBundle:
                                        properties:
                                          labelSelector:
                                            properties:
                                              matchExpressions:
                                                items:
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      items:
                                                        type: string
                                                      type: array
                                                      x-kubernetes-list-type: atomic
                                                  required:
                                                  - key
                                                  - operator
                                                  type: object
                                                type: array
                                                x-kubernetes-list-type: atomic
                                              matchLabels:
                                                additionalProperties:
                                                  type: string
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          name:
                                            type: string
                                          optional:
                                            type: boolean
                                          path:
                                            type: string
                                          signerName:
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                        required:
                                        - path
                                        type: object
                                      configMap:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  format: int64
                                                  type: integer
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      downwardAPI:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                fieldRef:
                                                  properties:
                                                    apiVersion:
                                                      type: string
                                                    fieldPath:
                                                      type: string
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  type: string
                                                resourceFieldRef:
                                                  properties:
                                                    containerName:
                                                      type: string
                                                    divisor:
                                                      maxLength: 64
                                                      not:
                                                        maxLength: 0
                                                        maximum: 0
                                                        minLength: 1
                                                        minimum: 1
                                                      pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    resource:
                                                      type: string
                                                  required:
                                                  - resource
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                user:
                                                  format: int64
                                                  type: integer
                                              required:
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      podCertificate:
                                        properties:
                                          certificateChainPath:
                                            type: string
                                          credentialBundlePath:
                                            type: string
                                          keyPath:
                                            type: string
                                          keyType:
                                            type: string
                                          maxExpirationSeconds:
                                            format: int32
                                            type: integer
                                          signerName:
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              type: string
                                            type: object
                                        required:
                                        - keyType
                                        - signerName
                                        type: object
                                      secret:
                                        properties:
                                          items:
                                            items:
                                              properties:
                                                key:
                                                  type: string
                                                mode:
                                                  format: int32
                                                  type: integer
                                                path:
                                                  type: string
                                                user:
                                                  format: int64
                                                  type: integer
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            type: string
                                          optional:
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      serviceAccountToken:
                                        properties:
                                          audience:
                                            type: string
                                          expirationSeconds:
                                            format: int64
                                            type: integer
                                          path:
                                            type: string
                                          user:
                                            format: int64
                                            type: integer
                                        required:
                                        - path
                                        type: object
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            quobyte:
                              properties:
                                group:
                                  type: string
                                readOnly:
                                  type: boolean
                                registry:
                                  type: string
                                tenant:
                                  type: string
                                user:
                                  type: string
                                volume:
                                  type: string
                              required:
                              - registry
                              - volume
                              type: object
                            rbd:
                              properties:
                                fsType:
                                  type: string
                                image:
                                  type: string
                                keyring:
                                  default: /etc/ceph/keyring
                                  type: string
                                monitors:
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                pool:
                                  default: rbd
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                user:
                                  default: admin
                                  type: string
                              required:
                              - image
                              - monitors
                              type: object
                            scaleIO:
                              properties:
                                fsType:
                                  default: xfs
                                  type: string
                                gateway:
                                  type: string
                                protectionDomain:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                sslEnabled:
                                  type: boolean
                                storageMode:
                                  default: ThinProvisioned
                                  type: string
                                storagePool:
                                  type: string
                                system:
                                  type: string
                                volumeName:
                                  type: string
                              required:
                              - gateway
                              - secretRef
                              - system
                              type: object
                            secret:
                              properties:
                                defaultMode:
                                  format: int32
                                  type: integer
                                defaultUser:
                                  format: int64
                                  type: integer
                                items:
                                  items:
                                    properties:
                                      key:
                                        type: string
                                      mode:
                                        format: int32
                                        type: integer
                                      path:
                                        type: string
                                      user:
                                        format: int64
                                        type: integer
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                optional:
                                  type: boolean
                                secretName:
                                  type: string
                              type: object
                            storageos:
                              properties:
                                fsType:
                                  type: string
                                readOnly:
                                  type: boolean
                                secretRef:
                                  properties:
                                    name:
                                      default: ""
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                volumeName:
                                  type: string
                                volumeNamespace:
                                  type: string
                              type: object
                            vsphereVolume:
                              properties:
                                fsType:
                                  type: string
                                storagePolicyID:
                                  type: string
                                storagePolicyName:
                                  type: string
                                volumePath:
                                  type: string
                              required:
                              - volumePath
                              type: object
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    required:
                    - containers
                    type: object
                type: object
              traffic:
                description: Traffic sets the desired weights directly. While it is
                  set, the steps wait.
                items:
                  description: TrafficTarget asks for a share of requests for one
                    revision.
                  properties:
                    revision:
                      anyOf:
                      - type: integer
                      - type: string
                      description: |-
                        Revision is a hash, a revision number, the pods' app.kubernetes.io/version label, stable or latest.
                        It stays with the revision that it first meant, so a new image gets nothing until it is named.
                      x-kubernetes-int-or-string: true
                    weight:
                      description: Weight is relative to the others in the list; the
                        result is rounded to 0.01%.
                      minimum: 0
                      type: number
                  required:
                  - revision
                  - weight
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-validations:
                - message: give at least one revision a weight above 0, or remove
                    traffic
                  rule: self.exists(t, t.weight > 0.0)
              workloadRef:
                description: WorkloadRef takes the template and selector from another
                  object and follows its changes.
                properties:
                  apiVersion:
                    description: APIVersion of the object.
                    type: string
                  kind:
                    description: Kind of the object.
                    enum:
                    - Deployment
                    - ReplicaSet
                    - PodTemplate
                    type: string
                  name:
                    description: Name of the object.
                    minLength: 1
                    type: string
                  scaleDown:
                    description: |-
                      ScaleDown says when the object's own pods go: never (the default), onsuccess (once the Rollout has
                      all its pods) or progressively (as it gets them). Deleting the Rollout brings them back.
                    enum:
                    - never
                    - onsuccess
                    - progressively
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - fieldPath: .apiVersion
                  message: apiVersion is v1 for a PodTemplate and apps/v1 otherwise
                  rule: '!has(self.apiVersion) || self.apiVersion == (self.kind ==
                    ''PodTemplate'' ? ''v1'' : ''apps/v1'')'
                - fieldPath: .scaleDown
                  message: 'a PodTemplate has no pods: remove scaleDown'
                  rule: self.kind != 'PodTemplate' || !has(self.scaleDown) || self.scaleDown
                    == 'never'
            type: object
            x-kubernetes-validations:
            - message: set either template or workloadRef
              rule: has(self.template) != has(self.workloadRef)
            - fieldPath: .selector
              message: set selector to labels that the template has
              rule: has(self.selector) || has(self.workloadRef)
            - fieldPath: .externalIngress
              message: 'externalIngress leaves routing to another controller: remove
                it, or ingress and routegroup'
              rule: '!has(self.externalIngress) || !(has(self.ingress) || has(self.routegroup))'
            - fieldPath: .traffic
              message: traffic needs ingress, routegroup or externalIngress
              rule: '!has(self.traffic) || has(self.ingress) || has(self.routegroup)
                || has(self.externalIngress)'
            - fieldPath: .replicas
              message: 'the autoscaler chooses the size, so this would change nothing:
                set autoscaler.minReplicas or maxReplicas'
              rule: '!has(self.autoscaler) || !has(oldSelf.autoscaler) || self.replicas
                in [1, oldSelf.replicas] || self.autoscaler != oldSelf.autoscaler
                || (has(self.template) && has(oldSelf.template) && self.template !=
                oldSelf.template)'
            - fieldPath: .takeOver
              message: takeOver needs ingress or routegroup
              rule: '!has(self.takeOver) || has(self.ingress) || has(self.routegroup)'
          status:
            default:
              observedGeneration: 0
            description: Status is where the release stands, and where commands such
              as promote and abort are written.
            properties:
              HPAReplicas:
                description: HPAReplicas is the size that the scale subresource reports.
                  It leaves out the extra pods of a release.
                format: int32
                type: integer
              abort:
                description: Abort returns all requests to stable when set, and retries
                  when cleared.
                type: boolean
              abortMessage:
                description: AbortMessage says why the release was aborted.
                type: string
              abortedAt:
                description: AbortedAt is when the controller saw the abort.
                format: date-time
                type: string
              analysisRuns:
                description: AnalysisRuns lists the runs of the current release.
                items:
                  description: RolloutAnalysisRunStatus is one run of the current
                    release.
                  properties:
                    message:
                      description: Message is the run's message.
                      type: string
                    name:
                      description: Name of the AnalysisRun.
                      type: string
                    status:
                      description: Status is the run's phase.
                      type: string
                    stepIndex:
                      description: StepIndex is the step that started it.
                      format: int32
                      type: integer
                    type:
                      description: Type is Step, Background, PrePromotion, PostPromotion
                        or Experiment.
                      type: string
                    waived:
                      description: Waived is true once a person has promoted past
                        this inconclusive run.
                      type: boolean
                  required:
                  - name
                  type: object
                type: array
              attempt:
                description: 'Attempt counts starts of the steps: each new template,
                  change of steps and retry.'
                format: int32
                type: integer
              availableReplicas:
                description: AvailableReplicas counts those that have been ready for
                  minReadySeconds.
                format: int32
                type: integer
              batchReplicas:
                description: BatchReplicas is the size that an autoscaled Rollout
                  had when its release in batches began. Their weights are shares
                  of it.
                format: int32
                type: integer
              batches:
                description: Batches holds what only the batches strategy has.
                properties:
                  currentBatch:
                    description: CurrentBatch is the batch under way, from 0.
                    format: int32
                    type: integer
                  finalizeHooksDone:
                    description: FinalizeHooksDone counts the finalize-rollout hooks
                      that have succeeded.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - currentBatch
                type: object
              canary:
                description: Canary holds what only the canary strategy has.
                properties:
                  idle:
                    description: Idle lists the router's fixed destinations that have
                      no weight. One selects another revision only once it has drained.
                    items:
                      description: IdleDestination is a Service or subset that gets
                        no requests.
                      properties:
                        name:
                          description: Name of the Service or subset.
                          type: string
                        selects:
                          description: Selects is the hash of the revision that it
                            selects.
                          type: string
                        since:
                          description: Since is when the router was seen to give it
                            no weight. For the stable one it restarts with a new revision.
                          format: date-time
                          type: string
                      required:
                      - name
                      - since
                      type: object
                    type: array
                  stablePingPong:
                    description: 'StablePingPong is ping or pong: the Service that
                      is stable now.'
                    type: string
                type: object
              collisionCount:
                description: CollisionCount goes into new hashes, to get past a name
                  that is taken.
                format: int32
                type: integer
              command:
                description: Command is one that waits for the controller, which carries
                  it out or refuses it, and moves it to commands.
                properties:
                  expires:
                    description: Expires is when it is too late to take it up.
                    format: date-time
                    type: string
                  id:
                    description: ID is any text that no recent command has. Its sender
                      finds the answer in status.commands by it.
                    maxLength: 64
                    minLength: 1
                    type: string
                  position:
                    description: |-
                      Position has the command refused if the release has moved on. It is status.currentPodHash, or for one
                      pause alone HASH.ATTEMPT.STEP.REASON, such as 5f6b48d9cc.2.1.CanaryPauseStep.
                    maxLength: 128
                    type: string
                  reason:
                    description: Reason is why.
                    maxLength: 256
                    type: string
                  refusal:
                    description: Refusal says why nothing was done.
                    type: string
                  time:
                    description: Time is when the controller took it up. Until then,
                      removing it withdraws it.
                    format: date-time
                    type: string
                  to:
                    description: |-
                      To is the hash of the revision that a rollback returns to; by default, the one that a plain `ballast rollback` means.
                      For set-image, undo and pass-freeze, it identifies the template.
                    maxLength: 64
                    type: string
                  user:
                    description: User is who sent it.
                    maxLength: 256
                    type: string
                  verb:
                    description: Verb is promote, promote-full, abort, retry, rollback
                      or pass-freeze. status.commands also has those that edit the
                      spec.
                    maxLength: 32
                    type: string
                required:
                - id
                - verb
                type: object
              commands:
                description: Commands holds the latest 20 uses of a steering verb,
                  oldest first.
                items:
                  description: Command is one use of a steering verb.
                  properties:
                    expires:
                      description: Expires is when it is too late to take it up.
                      format: date-time
                      type: string
                    id:
                      description: ID is any text that no recent command has. Its
                        sender finds the answer in status.commands by it.
                      maxLength: 64
                      minLength: 1
                      type: string
                    position:
                      description: |-
                        Position has the command refused if the release has moved on. It is status.currentPodHash, or for one
                        pause alone HASH.ATTEMPT.STEP.REASON, such as 5f6b48d9cc.2.1.CanaryPauseStep.
                      maxLength: 128
                      type: string
                    reason:
                      description: Reason is why.
                      maxLength: 256
                      type: string
                    refusal:
                      description: Refusal says why nothing was done.
                      type: string
                    time:
                      description: Time is when the controller took it up. Until then,
                        removing it withdraws it.
                      format: date-time
                      type: string
                    to:
                      description: |-
                        To is the hash of the revision that a rollback returns to; by default, the one that a plain `ballast rollback` means.
                        For set-image, undo and pass-freeze, it identifies the template.
                      maxLength: 64
                      type: string
                    user:
                      description: User is who sent it.
                      maxLength: 256
                      type: string
                    verb:
                      description: Verb is promote, promote-full, abort, retry, rollback
                        or pass-freeze. status.commands also has those that edit the
                        spec.
                      maxLength: 32
                      type: string
                  required:
                  - id
                  - verb
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              conditions:
                description: Conditions give the phase in detail. Ready, Reconciling
                  and Stalled follow kstatus.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              controllerPause:
                description: ControllerPause is true from when the controller pauses
                  until it has seen the promote.
                type: boolean
              currentPodHash:
                description: CurrentPodHash is the latest revision.
                type: string
              currentStepHash:
                description: CurrentStepHash identifies the steps. When they change,
                  a release starts again at the first.
                type: string
              currentStepIndex:
                description: CurrentStepIndex is the step under way, from 0. After
                  the last it equals the number of steps.
                format: int32
                minimum: 0
                type: integer
              desiredReplicas:
                description: 'DesiredReplicas is how many pods all requests need:
                  spec.replicas, or what the autoscalers have chosen.'
                format: int32
                type: integer
              experimentStartedAt:
                description: ExperimentStartedAt is when all revisions of the current
                  experiment were serving.
                format: date-time
                type: string
              freeze:
                description: Freeze is the one that holds the release.
                properties:
                  name:
                    description: Name of the Freeze.
                    type: string
                  reason:
                    description: Reason is the Freeze's.
                    type: string
                  template:
                    description: Template identifies the template in the spec, for
                      pass-freeze.
                    type: string
                  templateWaits:
                    description: TemplateWaits says that the release of that template
                      has yet to begin.
                    type: boolean
                  until:
                    description: Until is when it ends, if it has an end.
                    format: date-time
                    type: string
                type: object
              freezePass:
                description: FreezePass is there from a pass-freeze until its release
                  is over.
                properties:
                  by:
                    description: By is person, step, guard, analysis, failover, deadline
                      or leader.
                    type: string
                  freezes:
                    description: Freezes are the UIDs of the Freezes.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  reason:
                    description: Reason is the person's, or what a check has found.
                    type: string
                  template:
                    description: Template identifies the template.
                    type: string
                  user:
                    description: User is the person's name, if they used one of Ballast's
                      verbs.
                    type: string
                required:
                - template
                type: object
              guard:
                description: Guard is the guard's evidence about the current release.
                properties:
                  attempt:
                    description: Attempt is the status.attempt that the evidence belongs
                      to.
                    format: int32
                    type: integer
                  byHeader:
                    description: ByHeader is the part of canary that header routes
                      led to it. Only its errors are judged.
                    properties:
                      errors:
                        description: Errors counts those with a 5xx status, Skipper's
                          own included.
                        format: int64
                        minimum: 0
                        type: integer
                      meanLatencyMillis:
                        description: MeanLatencyMillis is the mean duration of the
                          others.
                        type: number
                      requests:
                        description: Requests counts all answers.
                        format: int64
                        minimum: 0
                        type: integer
                    type: object
                  canary:
                    description: Canary is what the new revision answered while stable
                      also got requests.
                    properties:
                      errors:
                        description: Errors counts those with a 5xx status, Skipper's
                          own included.
                        format: int64
                        minimum: 0
                        type: integer
                      meanLatencyMillis:
                        description: MeanLatencyMillis is the mean duration of the
                          others.
                        type: number
                      requests:
                        description: Requests counts all answers.
                        format: int64
                        minimum: 0
                        type: integer
                    type: object
                  cleared:
                    description: Cleared is true once the guard has let the new revision
                      past a split. Until then it does not get all requests.
                    type: boolean
                  comparedSeconds:
                    description: ComparedSeconds is the length of that period.
                    type: number
                  headerOnlySeconds:
                    description: HeaderOnlySeconds is the part of it in which the
                      new revision had header routes and no weight.
                    type: number
                  message:
                    description: Message gives the reason for the verdict.
                    type: string
                  scores:
                    description: Scores are the state of the tests, from which a restarted
                      controller goes on.
                    properties:
                      errorPercent:
                        description: ErrorPercent is the evidence that it exceeds
                          toleratedErrorPercent.
                        type: number
                      errorRatio:
                        description: ErrorRatio is the evidence that it exceeds maxErrorRatio.
                        type: number
                      headerErrorPercent:
                        description: HeaderErrorPercent is errorPercent for the requests
                          of header routes.
                        type: number
                      headerErrorRatio:
                        description: HeaderErrorRatio is errorRatio for the requests
                          of header routes.
                        type: number
                      latency:
                        description: Latency is the evidence that it is slower than
                          allowed.
                        type: number
                    type: object
                  stable:
                    description: Stable is what stable answered over the same period.
                    properties:
                      errors:
                        description: Errors counts those with a 5xx status, Skipper's
                          own included.
                        format: int64
                        minimum: 0
                        type: integer
                      meanLatencyMillis:
                        description: MeanLatencyMillis is the mean duration of the
                          others.
                        type: number
                      requests:
                        description: Requests counts all answers.
                        format: int64
                        minimum: 0
                        type: integer
                    type: object
                  stage:
                    description: Stage is the guard's progress at the current weight.
                    properties:
                      canaryRequestsBefore:
                        description: CanaryRequestsBefore is canary.requests less
                          byHeader.requests when the stage began.
                        format: int64
                        type: integer
                      stableRequestsBefore:
                        description: StableRequestsBefore is stable.requests when
                          the stage began.
                        format: int64
                        type: integer
                      waitingSince:
                        description: WaitingSince starts noDataSeconds.
                        format: date-time
                        type: string
                      waived:
                        description: Waived is true once a person has promoted the
                          stage without data.
                        type: boolean
                      weight:
                        description: Weight is the percentage of requests that the
                          new revision is to get.
                        type: number
                    type: object
                  updatedAt:
                    description: UpdatedAt is when the figures were written.
                    format: date-time
                    type: string
                  verdict:
                    description: Verdict is Watching, Passing, Failed or NoData.
                    type: string
                type: object
              handoverWeight:
                description: HandoverWeight is what the latest revision had when spec.traffic
                  was removed. The steps give it no less.
                type: number
              history:
                description: History holds the latest 20 traffic switches, oldest
                  first.
                items:
                  description: TrafficSwitch is one change of the weights.
                  properties:
                    by:
                      description: By is person, step, guard, analysis, failover,
                        deadline or leader.
                      type: string
                    cause:
                      description: Cause says what asked for it, such as step 2/5,
                        promotion, abort or failover.
                      type: string
                    reason:
                      description: Reason is the person's, or what a check has found.
                      type: string
                    time:
                      description: Time of the switch.
                      format: date-time
                      type: string
                    user:
                      description: User is the person's name, if they used one of
                        Ballast's verbs.
                      type: string
                    weights:
                      description: Weights lists each revision that had weight before
                        or after.
                      items:
                        description: WeightChange is one revision's part in a switch.
                        properties:
                          after:
                            description: After is its new percentage.
                            type: number
                          before:
                            description: Before is its earlier percentage.
                            type: number
                          podTemplateHash:
                            description: PodTemplateHash is its hash.
                            type: string
                          revision:
                            description: Revision is the number that it had at the
                              time.
                            format: int64
                            type: integer
                        required:
                        - after
                        - before
                        - podTemplateHash
                        - revision
                        type: object
                      type: array
                  required:
                  - cause
                  - time
                  - weights
                  type: object
                type: array
              lastWaitedAt:
                description: LastWaitedAt is the revision, attempt, step and pause
                  at which a release last waited for a person, so that receivers are
                  told once.
                type: string
              manualTraffic:
                description: ManualTraffic is true while spec.traffic sets the weights.
                type: boolean
              message:
                description: Message says what is being waited for, or what is wrong.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              origin:
                description: Origin says who or what has asked for the desired weights.
                properties:
                  by:
                    description: By is person, step, guard, analysis, failover, deadline
                      or leader.
                    type: string
                  reason:
                    description: Reason is the person's, or what a check has found.
                    type: string
                  user:
                    description: User is the person's name, if they used one of Ballast's
                      verbs.
                    type: string
                type: object
              pauseConditions:
                description: PauseConditions say why the controller has paused. Clearing
                  them promotes one step.
                items:
                  description: PauseCondition is one reason for a pause.
                  properties:
                    reason:
                      description: Reason is CanaryPauseStep, BlueGreenPause, InconclusiveAnalysisRun,
                        InconclusiveExperiment or GuardHasNoData.
                      type: string
                    startTime:
                      description: StartTime is when it began.
                      format: date-time
                      type: string
                  required:
                  - reason
                  - startTime
                  type: object
                type: array
              pauseReason:
                description: PauseReason is the pause that a promote passes, while
                  controllerPause is true.
                type: string
              pausedWeight:
                description: PausedWeight is what the latest revision had when the
                  release was held. It gets no more until that ends.
                type: number
              phase:
                description: Phase is Healthy, Progressing, Paused or Degraded.
                type: string
              previousStableRS:
                description: PreviousStableRS is the hash of the stable revision before
                  that.
                type: string
              promoteFull:
                description: PromoteFull skips the remaining steps when set.
                type: boolean
              readyReplicas:
                description: ReadyReplicas counts the ready pods of all revisions.
                format: int32
                type: integer
              releases:
                description: Releases holds the latest 50 releases and rollbacks,
                  oldest first.
                items:
                  description: Release is one try to make a revision stable. Once
                    it has endedAt, it never changes.
                  properties:
                    changeCause:
                      description: ChangeCause is the annotation kubernetes.io/change-cause
                        that came with its template.
                      type: string
                    ended:
                      description: Ended says who or what gave it that outcome.
                      properties:
                        by:
                          description: By is person, step, guard, analysis, failover,
                            deadline or leader.
                          type: string
                        reason:
                          description: Reason is the person's, or what a check has
                            found.
                          type: string
                        user:
                          description: User is the person's name, if they used one
                            of Ballast's verbs.
                          type: string
                      type: object
                    endedAt:
                      description: EndedAt is when it got that outcome. For a rollback
                        it is when all requests had returned.
                      format: date-time
                      type: string
                    images:
                      description: Images are those of its first ten containers.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    outcome:
                      description: Outcome is Promoted, Aborted, Replaced or RolledBack,
                        and is absent while the release is under way.
                      type: string
                    passedFreeze:
                      description: PassedFreeze says who let it through a Freeze,
                        and why.
                      properties:
                        by:
                          description: By is person, step, guard, analysis, failover,
                            deadline or leader.
                          type: string
                        reason:
                          description: Reason is the person's, or what a check has
                            found.
                          type: string
                        user:
                          description: User is the person's name, if they used one
                            of Ballast's verbs.
                          type: string
                      type: object
                    podTemplateHash:
                      description: PodTemplateHash is its hash.
                      type: string
                    revision:
                      description: Revision is the number that it had at the time.
                      format: int64
                      type: integer
                    started:
                      description: Started says who began it, if they used one of
                        Ballast's verbs.
                      properties:
                        by:
                          description: By is person, step, guard, analysis, failover,
                            deadline or leader.
                          type: string
                        reason:
                          description: Reason is the person's, or what a check has
                            found.
                          type: string
                        user:
                          description: User is the person's name, if they used one
                            of Ballast's verbs.
                          type: string
                      type: object
                    startedAt:
                      description: StartedAt is when the controller began it.
                      format: date-time
                      type: string
                    version:
                      description: Version is its pods' app.kubernetes.io/version
                        label.
                      type: string
                  required:
                  - podTemplateHash
                  - revision
                  - startedAt
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              replicas:
                description: Replicas counts the pods of all revisions.
                format: int32
                type: integer
              restartedAt:
                description: RestartedAt is the last spec.restartAt that has been
                  carried out.
                format: date-time
                type: string
              revisionHosts:
                description: RevisionHosts lists the hosts that reach one revision
                  alone. There are some if the controller runs with --cluster-domain.
                items:
                  description: RevisionHosts are one revision's own.
                  properties:
                    hosts:
                      description: Hosts reach it whatever its weight.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    podTemplateHash:
                      description: PodTemplateHash is its hash.
                      type: string
                    revision:
                      description: Revision is its number.
                      format: int64
                      type: integer
                    version:
                      description: Version is its pods' app.kubernetes.io/version
                        label.
                      type: string
                  required:
                  - hosts
                  - podTemplateHash
                  - revision
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              rolledBackFrom:
                description: RolledBackFrom is the hash of the revision that a rollback
                  has left, until another template is released.
                type: string
              routeMovedAt:
                description: RouteMovedAt is when a new kind of route object began
                  to serve beside the old one.
                format: date-time
                type: string
              selector:
                description: Selector is the label selector that the scale subresource
                  reports.
                type: string
              sources:
                additionalProperties:
                  type: string
                description: Sources holds, by hash, the templates of serving revisions
                  that only their ReplicaSets would have otherwise.
                type: object
              stableRS:
                description: StableRS is the hash of the revision that an abort returns
                  to.
                type: string
              steeredServices:
                description: SteeredServices are the Services of yours whose selector
                  Ballast sets, or has yet to give back.
                items:
                  maxLength: 253
                  type: string
                type: array
              traffic:
                description: Traffic lists the live revisions, oldest first.
                items:
                  description: RevisionTraffic is one live revision.
                  properties:
                    awaitsEndpoints:
                      description: AwaitsEndpoints says that not every Skipper has
                        shown its pods yet. Until then it gets no weight or route.
                      type: boolean
                    desiredWeight:
                      description: DesiredWeight is the percentage of requests that
                        it should get.
                      type: number
                    drain:
                      description: Drain is its pending scale-down.
                      properties:
                        replicas:
                          description: Replicas is the size after it.
                          format: int32
                          type: integer
                        since:
                          description: Since is when the router was seen to need no
                            more than that.
                          format: date-time
                          type: string
                      required:
                      - replicas
                      - since
                      type: object
                    experiment:
                      description: Experiment is the experiment template that it runs,
                        if it is temporary.
                      type: string
                    failovers:
                      description: Failovers is set for a new revision that has lately
                        lost all its ready pods.
                      properties:
                        count:
                          description: Count starts again after ten minutes with a
                            ready pod.
                          format: int32
                          minimum: 0
                          type: integer
                        readySince:
                          description: ReadySince is since when it has had a ready
                            pod again.
                          format: date-time
                          type: string
                      required:
                      - count
                      type: object
                    noTrafficSince:
                      description: NoTrafficSince is when spec.traffic stopped giving
                        it weight.
                      format: date-time
                      type: string
                    podTemplateHash:
                      description: PodTemplateHash is its hash.
                      type: string
                    readyReplicas:
                      description: ReadyReplicas is how many can take requests.
                      format: int32
                      type: integer
                    replicas:
                      description: Replicas is how many pods it should have.
                      format: int32
                      type: integer
                    revision:
                      description: Revision is its number.
                      format: int64
                      type: integer
                    serviceName:
                      description: ServiceName is the Service through which it gets
                        its weight.
                      type: string
                    servicePort:
                      anyOf:
                      - type: integer
                      - type: string
                      description: ServicePort is that Service's port.
                      x-kubernetes-int-or-string: true
                    version:
                      description: Version is its pods' app.kubernetes.io/version
                        label.
                      type: string
                    weight:
                      description: Weight is the percentage that the route gives it.
                        Without a router, it is its share of the ready pods.
                      type: number
                  required:
                  - desiredWeight
                  - podTemplateHash
                  - revision
                  - weight
                  type: object
                type: array
              trafficNames:
                description: TrafficNames says which revisions the names in spec.traffic
                  stand for.
                properties:
                  hash:
                    description: Hash identifies spec.traffic.
                    type: string
                  revisions:
                    additionalProperties:
                      type: string
                    description: Revisions has the hash of a revision for each name.
                    type: object
                required:
                - hash
                type: object
              trafficPredatesRetry:
                description: TrafficPredatesRetry is true from a retry until spec.traffic
                  is edited. The latest revision then gets no more than at its first
                  step.
                type: boolean
              updatedReplicas:
                description: UpdatedReplicas counts the pods of the latest revision.
                format: int32
                type: integer
              waitingForPodsSince:
                description: WaitingForPodsSince starts the progress deadline. Progress
                  resets it.
                format: date-time
                type: string
              withoutWeightSince:
                description: |-
                  WithoutWeightSince is since when the new code has lacked the weight or pods that the release asks for. Timed pauses,
                  experiments and the guard's wait for data stand still meanwhile.
                format: date-time
                type: string
              workloadDrain:
                description: WorkloadDrain is the pending scale-down of the object
                  in workloadRef.
                properties:
                  replicas:
                    description: Replicas is the size after it.
                    format: int32
                    type: integer
                  since:
                    description: Since is when the router was seen to need no more
                      than that.
                    format: date-time
                    type: string
                required:
                - replicas
                - since
                type: object
              workloadObservedGeneration:
                description: WorkloadObservedGeneration is the same for the object
                  in workloadRef.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.HPAReplicas
      status: {}
