---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: analysistemplates.ballast.dev
spec:
  group: ballast.dev
  names:
    categories:
    - ballast
    kind: AnalysisTemplate
    listKind: AnalysisTemplateList
    plural: analysistemplates
    shortNames:
    - bat
    singular: analysistemplate
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: AnalysisTemplate says what to measure and how to judge it, for
          the Rollouts of its namespace.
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
            description: Spec is what to measure.
            properties:
              args:
                description: Args declares what {{args.NAME}} stands for. A value
                  given here is a default.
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
                          description: FieldRef reads a field of the Rollout when
                            the run starts.
                          properties:
                            fieldPath:
                              description: FieldPath is such as metadata.name, metadata.labels['team']
                                or spec.template.spec.containers[0].image.
                              maxLength: 512
                              minLength: 1
                              type: string
                          required:
                          - fieldPath
                          type: object
                        podTemplateHashValue:
                          description: PodTemplateHashValue is the hash of the Rollout's
                            Stable or Latest revision.
                          enum:
                          - Stable
                          - Latest
                          type: string
                        secretKeyRef:
                          description: SecretKeyRef reads a Secret in the run's namespace,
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
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              dryRun:
                description: DryRun lists metrics that are measured and reported,
                  but decide nothing.
                items:
                  description: DryRun selects metrics that decide nothing.
                  properties:
                    metricName:
                      description: MetricName is a metric's name, or a regular expression
                        for whole names.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - metricName
                  type: object
                maxItems: 50
                type: array
              measurementRetention:
                description: MeasurementRetention says how many measurements of a
                  metric status keeps. The default is 10.
                items:
                  description: MeasurementRetention says how many measurements of
                    some metrics status keeps.
                  properties:
                    limit:
                      description: Limit is how many of the latest are kept.
                      format: int32
                      maximum: 100
                      minimum: 1
                      type: integer
                    metricName:
                      description: MetricName is a metric's name, or a regular expression
                        for whole names.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - limit
                  - metricName
                  type: object
                maxItems: 50
                type: array
              metrics:
                description: Metrics are measured side by side.
                items:
                  description: Metric is one thing to measure and judge. Its text,
                    counts and durations may use {{args.NAME}}.
                  properties:
                    consecutiveErrorLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: ConsecutiveErrorLimit is how many measurements
                        in a row may end in an error. The default is 4.
                      x-kubernetes-int-or-string: true
                    consecutiveSuccessLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: ConsecutiveSuccessLimit, if set, is how many successes
                        in a row the metric needs. It ends when it has them.
                      x-kubernetes-int-or-string: true
                    count:
                      anyOf:
                      - type: integer
                      - type: string
                      description: Count is how many measurements to take. With an
                        interval and no count they go on until the run is terminated.
                      x-kubernetes-int-or-string: true
                    failureCondition:
                      description: FailureCondition is the same for a failure. With
                        both, failure wins, and neither is inconclusive.
                      maxLength: 2048
                      type: string
                    failureLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: FailureLimit is how many measurements may fail.
                        The default is 0, and -1 is no limit.
                      x-kubernetes-int-or-string: true
                    inconclusiveLimit:
                      anyOf:
                      - type: integer
                      - type: string
                      description: InconclusiveLimit is how many measurements may
                        be inconclusive. The default is 0.
                      x-kubernetes-int-or-string: true
                    initialDelay:
                      description: InitialDelay is the time before the first measurement.
                      maxLength: 300
                      type: string
                    interval:
                      description: Interval is the time between measurements, such
                        as 30s; at least 1s. Without it there is one measurement.
                      maxLength: 300
                      type: string
                    name:
                      description: Name identifies it in the run.
                      maxLength: 253
                      minLength: 1
                      type: string
                    noDataSeconds:
                      description: 'NoDataSeconds is how long onNoData: Wait goes
                        on without data. Then the metric is inconclusive. The default
                        is 300.'
                      format: int32
                      minimum: 1
                      type: integer
                    onNoData:
                      description: |-
                        OnNoData says what an empty result, NaN or infinity counts as: Inconclusive, Fail, Pass, or Wait (it is not
                        counted, and measured again). By default it is inconclusive, unless a condition tests for that very case
                        with len, isNil, default, isNaN or isInf.
                      enum:
                      - Inconclusive
                      - Fail
                      - Pass
                      - Wait
                      type: string
                    provider:
                      description: Provider takes the measurements.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        cloudWatch:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        datadog:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        graphite:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        influxdb:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        job:
                          description: Job runs a Job, and succeeds if it does.
                          properties:
                            metadata:
                              description: Metadata of the Job.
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
                            spec:
                              description: Spec is the spec of a batch/v1 Job.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          required:
                          - spec
                          type: object
                        kayenta:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        newRelic:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        plugin:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        prometheus:
                          description: Prometheus runs a query.
                          properties:
                            address:
                              description: Address is the server's URL, such as http://prometheus.monitoring:9090.
                              maxLength: 2048
                              minLength: 1
                              type: string
                            authentication:
                              description: Authentication is sent with each request.
                              maxProperties: 1
                              properties:
                                basicAuth:
                                  description: BasicAuth sends a name and password.
                                  properties:
                                    password:
                                      description: Password to send. Take it from
                                        a Secret with {{args.NAME}}.
                                      type: string
                                    username:
                                      description: Username to send.
                                      type: string
                                  required:
                                  - password
                                  - username
                                  type: object
                                oauth2:
                                  description: OAuth2 gets a token with client credentials.
                                  properties:
                                    clientId:
                                      description: ClientID names the client.
                                      type: string
                                    clientSecret:
                                      description: ClientSecret proves it. Take it
                                        from a Secret with {{args.NAME}}.
                                      type: string
                                    scopes:
                                      description: Scopes to ask for.
                                      items:
                                        type: string
                                      maxItems: 32
                                      type: array
                                    tokenUrl:
                                      description: TokenURL is where tokens are issued.
                                      type: string
                                  required:
                                  - clientId
                                  - clientSecret
                                  - tokenUrl
                                  type: object
                                sigv4:
                                  description: UnsupportedSigv4 is a way to authenticate
                                    that Ballast refuses.
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-validations:
                                  - message: 'sigv4 is not supported: query through
                                      a signing proxy'
                                    rule: "false"
                              type: object
                            headers:
                              description: Headers are sent with each request.
                              items:
                                description: HTTPHeader is one request header.
                                properties:
                                  key:
                                    description: Key is its name.
                                    maxLength: 256
                                    minLength: 1
                                    type: string
                                  value:
                                    description: Value is its value.
                                    maxLength: 8192
                                    type: string
                                required:
                                - key
                                - value
                                type: object
                              maxItems: 32
                              type: array
                            insecure:
                              description: Insecure accepts any TLS certificate.
                              type: boolean
                            query:
                              description: Query is PromQL.
                              maxLength: 16384
                              minLength: 1
                              type: string
                            rangeQuery:
                              description: RangeQuery evaluates the query over a period
                                instead of now.
                              properties:
                                end:
                                  description: End is an expression for a time, such
                                    as now().
                                  maxLength: 2048
                                  type: string
                                start:
                                  description: Start is an expression for a time,
                                    such as now() - duration("5m").
                                  maxLength: 2048
                                  type: string
                                step:
                                  description: Step is the time between values, such
                                    as 1m.
                                  maxLength: 300
                                  type: string
                              required:
                              - end
                              - start
                              - step
                              type: object
                            timeout:
                              description: Timeout limits one measurement, in seconds.
                                The default is 30.
                              format: int32
                              maximum: 300
                              minimum: 1
                              type: integer
                          required:
                          - address
                          - query
                          type: object
                        skywalking:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        wavefront:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              web or job'
                            rule: "false"
                        web:
                          description: Web makes an HTTP request.
                          properties:
                            authentication:
                              description: Authentication is sent with each request.
                              maxProperties: 1
                              properties:
                                basicAuth:
                                  description: BasicAuth sends a name and password.
                                  properties:
                                    password:
                                      description: Password to send. Take it from
                                        a Secret with {{args.NAME}}.
                                      type: string
                                    username:
                                      description: Username to send.
                                      type: string
                                  required:
                                  - password
                                  - username
                                  type: object
                                oauth2:
                                  description: OAuth2 gets a token with client credentials.
                                  properties:
                                    clientId:
                                      description: ClientID names the client.
                                      type: string
                                    clientSecret:
                                      description: ClientSecret proves it. Take it
                                        from a Secret with {{args.NAME}}.
                                      type: string
                                    scopes:
                                      description: Scopes to ask for.
                                      items:
                                        type: string
                                      maxItems: 32
                                      type: array
                                    tokenUrl:
                                      description: TokenURL is where tokens are issued.
                                      type: string
                                  required:
                                  - clientId
                                  - clientSecret
                                  - tokenUrl
                                  type: object
                                sigv4:
                                  description: UnsupportedSigv4 is a way to authenticate
                                    that Ballast refuses.
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-validations:
                                  - message: 'sigv4 is not supported: query through
                                      a signing proxy'
                                    rule: "false"
                              type: object
                            body:
                              description: Body is sent as it is.
                              maxLength: 16384
                              type: string
                            headers:
                              description: Headers are sent with each request.
                              items:
                                description: HTTPHeader is one request header.
                                properties:
                                  key:
                                    description: Key is its name.
                                    maxLength: 256
                                    minLength: 1
                                    type: string
                                  value:
                                    description: Value is its value.
                                    maxLength: 8192
                                    type: string
                                required:
                                - key
                                - value
                                type: object
                              maxItems: 32
                              type: array
                            insecure:
                              description: Insecure accepts any TLS certificate.
                              type: boolean
                            jsonBody:
                              description: JSONBody is an object that is sent as JSON.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            jsonPath:
                              description: JSONPath picks the result from the reply,
                                such as {$.data.rate}. Several matches make a list.
                              maxLength: 512
                              type: string
                            method:
                              description: Method is GET by default.
                              enum:
                              - GET
                              - POST
                              - PUT
                              type: string
                            timeoutSeconds:
                              description: TimeoutSeconds limits one measurement.
                                The default is 10.
                              format: int32
                              maximum: 300
                              minimum: 1
                              type: integer
                            url:
                              description: URL to call.
                              maxLength: 2048
                              minLength: 1
                              type: string
                          required:
                          - url
                          type: object
                          x-kubernetes-validations:
                          - message: set either body or jsonBody
                            rule: '!(has(self.body) && has(self.jsonBody))'
                          - fieldPath: .method
                            message: a body needs method POST or PUT
                            rule: '!(has(self.body) || has(self.jsonBody)) || (has(self.method)
                              && self.method != ''GET'')'
                      type: object
                    successCondition:
                      description: SuccessCondition is an expression over result,
                        such as result[0] >= 0.99.
                      maxLength: 2048
                      type: string
                  required:
                  - name
                  - provider
                  type: object
                  x-kubernetes-validations:
                  - message: 'noDataSeconds limits onNoData: Wait; set that, or remove
                      it'
                    rule: '!has(self.noDataSeconds) || (has(self.onNoData) && self.onNoData
                      == ''Wait'')'
                maxItems: 50
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              templates:
                description: Templates are included in this one.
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
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
