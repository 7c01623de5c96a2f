---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: freezes.ballast.dev
spec:
  group: ballast.dev
  names:
    kind: Freeze
    listKind: FreezeList
    plural: freezes
    singular: freeze
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.active
      name: Active
      type: boolean
    - jsonPath: .status.until
      name: Until
      type: string
    - jsonPath: .status.next
      name: Next
      type: string
    - jsonPath: .spec.reason
      name: Reason
      type: string
    - jsonPath: .status.problem
      name: Problem
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Freeze holds the releases that it selects. Scaling, failover,
          aborts and rollbacks go on.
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
            description: Spec says which releases are held, and when.
            properties:
              from:
                description: From is when it begins. The default is at once.
                format: date-time
                type: string
              namespaceSelector:
                description: NamespaceSelector picks them by the labels of their namespace.
                  With both selectors, both must match.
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
              reason:
                description: Reason is shown by every release that is held.
                maxLength: 256
                type: string
              schedules:
                description: Schedules limit it to recurring windows, between from
                  and until.
                items:
                  description: FreezeSchedule is a recurring window. One that cannot
                    be read holds all the time.
                  properties:
                    cron:
                      description: 'Cron says when each window begins, in the five
                        fields of a CronJob''s schedule: "0 16 * * FRI".'
                      maxLength: 256
                      type: string
                    duration:
                      description: 'Duration is how long it lasts on the zone''s wall
                        clock, in the units s, m and h: 64h.'
                      maxLength: 32
                      type: string
                    timeZone:
                      description: TimeZone is a name such as Europe/Berlin. The default
                        is UTC.
                      maxLength: 64
                      type: string
                  required:
                  - cron
                  - duration
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              selector:
                description: Selector picks Rollouts by their own labels.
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
              until:
                description: Until is when it ends.
                format: date-time
                type: string
            type: object
            x-kubernetes-validations:
            - fieldPath: .until
              message: 'it would never hold: set until to a time after from'
              rule: '!has(self.from) || !has(self.until) || self.from < self.until'
          status:
            description: Status only informs. Each Rollout goes by the spec.
            properties:
              active:
                description: Active is true while it holds.
                type: boolean
              next:
                description: Next is when it begins to hold, if it does not now and
                  will.
                format: date-time
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              problem:
                description: Problem says what is wrong with the spec.
                type: string
              until:
                description: Until is when it stops holding, if it holds and has an
                  end.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
