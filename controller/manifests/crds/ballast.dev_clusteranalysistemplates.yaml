---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusteranalysistemplates.ballast.dev
spec:
  group: ballast.dev
  names:
    kind: ClusterAnalysisTemplate
    listKind: ClusterAnalysisTemplateList
    plural: clusteranalysistemplates
    shortNames:
    - bcat
    singular: clusteranalysistemplate
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ClusterAnalysisTemplate is an AnalysisTemplate for all namespaces.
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
                      description: ConsecutiveSuccessLimit is how many successes in
                        a row the metric needs, by default none. It ends when it has
                        them.
                      x-kubernetes-int-or-string: true
                    count:
                      anyOf:
                      - type: integer
                      - type: string
                      description: Count is how many measurements to take. With an
                        interval and no count they go on until the run is terminated.
                      x-kubernetes-int-or-string: true
                    failureCondition:
                      description: FailureCondition is the same for a failure. If
                        both conditions hold the measurement fails, and if neither
                        does it is inconclusive.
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
                          description: CloudWatch asks Amazon CloudWatch for metric
                            data.
                          properties:
                            interval:
                              description: Interval is how far back the queries look.
                                The default is 5m.
                              maxLength: 300
                              type: string
                            metricDataQueries:
                              description: MetricDataQueries say what to get and compute.
                              items:
                                description: CloudWatchQuery is a metric or an expression.
                                properties:
                                  expression:
                                    description: Expression is metric math, such as
                                      errors / requests, or a Metrics Insights query.
                                    maxLength: 2048
                                    minLength: 1
                                    type: string
                                  id:
                                    description: ID names it in expressions and in
                                      the result.
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                  label:
                                    description: Label is the series' Label in the
                                      result.
                                    maxLength: 2048
                                    type: string
                                  metricStat:
                                    description: MetricStat is a statistic of one
                                      metric.
                                    properties:
                                      metric:
                                        description: Metric says which.
                                        properties:
                                          dimensions:
                                            description: Dimensions are all those
                                              that it was stored with.
                                            items:
                                              description: CloudWatchDimension is
                                                one name and value of a metric.
                                              properties:
                                                name:
                                                  description: Name of the dimension.
                                                  maxLength: 255
                                                  minLength: 1
                                                  type: string
                                                value:
                                                  description: Value that it must
                                                    have.
                                                  maxLength: 1024
                                                  minLength: 1
                                                  type: string
                                              required:
                                              - name
                                              - value
                                              type: object
                                            maxItems: 30
                                            type: array
                                          metricName:
                                            description: MetricName is the metric's
                                              name.
                                            maxLength: 255
                                            minLength: 1
                                            type: string
                                          namespace:
                                            description: Namespace is CloudWatch's,
                                              such as AWS/ApplicationELB.
                                            maxLength: 255
                                            type: string
                                        required:
                                        - metricName
                                        type: object
                                      period:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        description: Period is the seconds between
                                          values, such as 60.
                                        x-kubernetes-int-or-string: true
                                      stat:
                                        description: Stat is such as Sum, Average
                                          or p99.
                                        maxLength: 255
                                        minLength: 1
                                        type: string
                                      unit:
                                        description: Unit selects the values that
                                          were stored with it. By default all count.
                                        maxLength: 255
                                        type: string
                                    required:
                                    - metric
                                    - period
                                    - stat
                                    type: object
                                  period:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: Period is the seconds between an
                                      expression's values.
                                    x-kubernetes-int-or-string: true
                                  returnData:
                                    description: ReturnData is true by default. If
                                      false, the query is left out of the result.
                                    type: boolean
                                required:
                                - id
                                type: object
                                x-kubernetes-validations:
                                - message: set either expression or metricStat
                                  rule: has(self.expression) != has(self.metricStat)
                              maxItems: 500
                              minItems: 1
                              type: array
                            profile:
                              description: |-
                                Profile names the Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. The default is aws or, without such a
                                Secret, the controller's own identity if it shares that.
                              maxLength: 253
                              type: string
                            region:
                              description: Region is such as eu-central-1. The default
                                is the AWS_REGION beside the keys.
                              maxLength: 253
                              type: string
                            roleArn:
                              description: RoleARN is a role to assume with those
                                keys.
                              maxLength: 2048
                              type: string
                          required:
                          - metricDataQueries
                          type: object
                        datadog:
                          description: Datadog queries Datadog's metrics.
                          properties:
                            aggregator:
                              description: Aggregator makes one number of a query's
                                points. The default is last.
                              enum:
                              - avg
                              - min
                              - max
                              - sum
                              - last
                              - percentile
                              - mean
                              - l2norm
                              - area
                              type: string
                            apiVersion:
                              description: APIVersion is that of Datadog's API. The
                                default is v1.
                              enum:
                              - v1
                              - v2
                              type: string
                            formula:
                              description: Formula computes the result from the queries,
                                such as errors / requests.
                              maxLength: 16384
                              minLength: 1
                              type: string
                            interval:
                              description: Interval is how far back the query looks.
                                The default is 5m.
                              maxLength: 300
                              type: string
                            queries:
                              additionalProperties:
                                type: string
                              description: Queries are named for the formula.
                              maxProperties: 50
                              minProperties: 1
                              type: object
                            query:
                              description: Query is a metrics query, such as sum:requests.errors{service:shop}.
                              maxLength: 16384
                              minLength: 1
                              type: string
                            requestTimeout:
                              description: RequestTimeout limits one measurement.
                                The default is 10s, and the most 5m.
                              maxLength: 300
                              type: string
                            secretRef:
                              description: SecretRef names the Secret with api-key,
                                app-key and, for another site than datadoghq.com,
                                address.
                              properties:
                                name:
                                  description: Name is datadog by default.
                                  maxLength: 253
                                  type: string
                                namespaced:
                                  description: Namespaced rules out a Secret that
                                    the controller shares.
                                  type: boolean
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: set either query or queries
                            rule: has(self.query) != has(self.queries)
                          - fieldPath: .apiVersion
                            message: queries, formula and aggregator need apiVersion
                              v2
                            rule: (has(self.apiVersion) && self.apiVersion == 'v2')
                              || !(has(self.queries) || has(self.formula) || has(self.aggregator))
                          - fieldPath: .formula
                            message: 'a formula computes with named queries: use queries
                              in place of query'
                            rule: '!has(self.formula) || has(self.queries)'
                          - fieldPath: .formula
                            message: several queries need a formula that makes one
                              result of them
                            rule: '!has(self.queries) || size(self.queries) == 1 ||
                              has(self.formula)'
                        graphite:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              datadog, newRelic, cloudWatch, web or job'
                            rule: "false"
                        influxdb:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              datadog, newRelic, cloudWatch, web or job'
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
                              datadog, newRelic, cloudWatch, web or job'
                            rule: "false"
                        newRelic:
                          description: NewRelic runs an NRQL query.
                          properties:
                            profile:
                              description: Profile names the Secret with personal-api-key,
                                account-id and, outside the US, region. The default
                                is newrelic.
                              maxLength: 253
                              type: string
                            query:
                              description: Query is NRQL.
                              maxLength: 16384
                              minLength: 1
                              type: string
                            timeout:
                              description: Timeout is how long New Relic may work
                                on the query, in seconds. The default is 5.
                              format: int32
                              maximum: 300
                              minimum: 1
                              type: integer
                          required:
                          - query
                          type: object
                        plugin:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              datadog, newRelic, cloudWatch, web or job'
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
                                  description: Sigv4 signs each request for AWS.
                                  minProperties: 1
                                  properties:
                                    profile:
                                      description: |-
                                        Profile names the Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. The default is aws or, without such a
                                        Secret, the controller's own identity if it shares that.
                                      maxLength: 253
                                      type: string
                                    region:
                                      description: Region is such as eu-central-1.
                                        The default is the AWS_REGION beside the keys.
                                      maxLength: 253
                                      type: string
                                    roleArn:
                                      description: RoleARN is a role to assume with
                                        those keys.
                                      maxLength: 2048
                                      type: string
                                    service:
                                      description: Service is the name that AWS signs
                                        for, such as execute-api. For prometheus the
                                        default is aps.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  type: object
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
                              datadog, newRelic, cloudWatch, web or job'
                            rule: "false"
                        wavefront:
                          description: UnsupportedProvider is a provider of Argo Rollouts
                            that Ballast refuses.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          x-kubernetes-validations:
                          - message: 'this provider is not supported: use prometheus,
                              datadog, newRelic, cloudWatch, web or job'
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
                                  description: Sigv4 signs each request for AWS.
                                  minProperties: 1
                                  properties:
                                    profile:
                                      description: |-
                                        Profile names the Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. The default is aws or, without such a
                                        Secret, the controller's own identity if it shares that.
                                      maxLength: 253
                                      type: string
                                    region:
                                      description: Region is such as eu-central-1.
                                        The default is the AWS_REGION beside the keys.
                                      maxLength: 253
                                      type: string
                                    roleArn:
                                      description: RoleARN is a role to assume with
                                        those keys.
                                      maxLength: 2048
                                      type: string
                                    service:
                                      description: Service is the name that AWS signs
                                        for, such as execute-api. For prometheus the
                                        default is aps.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  type: object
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
                            times:
                              description: Times declares what {{times.NAME}} stands
                                for in url, headers, body and jsonBody. Each measurement
                                computes them anew.
                              items:
                                description: TimeValue is a named time for a request.
                                properties:
                                  at:
                                    description: At is an expression for a time, such
                                      as now() - duration("5m").
                                    maxLength: 2048
                                    minLength: 1
                                    type: string
                                  format:
                                    description: Format is Unix (seconds, the default),
                                      UnixMilli, or RFC3339 in UTC.
                                    enum:
                                    - Unix
                                    - UnixMilli
                                    - RFC3339
                                    type: string
                                  name:
                                    description: Name is the NAME in {{times.NAME}}.
                                    maxLength: 63
                                    pattern: ^[A-Za-z0-9_-]+$
                                    type: string
                                required:
                                - at
                                - name
                                type: object
                              maxItems: 10
                              type: array
                              x-kubernetes-list-map-keys:
                              - name
                              x-kubernetes-list-type: map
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
                          - fieldPath: .authentication.sigv4
                            message: 'a web metric must say which AWS service to sign
                              for: set service, such as execute-api'
                            rule: '!has(self.authentication) || !has(self.authentication.sigv4)
                              || has(self.authentication.sigv4.service)'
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
            x-kubernetes-validations:
            - fieldPath: .templates
              message: 'a ClusterAnalysisTemplate can only include its own kind: set
                clusterScope: true'
              rule: '!has(self.templates) || self.templates.all(t, has(t.clusterScope)
                && t.clusterScope)'
        required:
        - spec
        type: object
    served: true
    storage: true
