package v1alpha1

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/traffic"
)

// Metric is one thing to measure and judge. Its text, counts and durations may use {{args.NAME}}.
// +kubebuilder:validation:XValidation:rule="!has(self.noDataSeconds) || (has(self.onNoData) && self.onNoData == 'Wait')",message="noDataSeconds limits onNoData: Wait; set that, or remove it"
type Metric struct {
	// Name identifies it in the run.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// Provider takes the measurements.
	Provider MetricProvider `json:"provider"`

	// Interval is the time between measurements, such as 30s; at least 1s. Without it there is one measurement.
	// +kubebuilder:validation:MaxLength=300
	Interval string `json:"interval,omitempty"`
	// InitialDelay is the time before the first measurement.
	// +kubebuilder:validation:MaxLength=300
	InitialDelay string `json:"initialDelay,omitempty"`
	// Count is how many measurements to take. With an interval and no count they go on until the run is terminated.
	Count *intstr.IntOrString `json:"count,omitempty"`

	// SuccessCondition is an expression over result, such as result[0] >= 0.99.
	// +kubebuilder:validation:MaxLength=2048
	SuccessCondition string `json:"successCondition,omitempty"`
	// FailureCondition is the same for a failure. If both conditions hold the measurement fails, and if neither does it is inconclusive.
	// +kubebuilder:validation:MaxLength=2048
	FailureCondition string `json:"failureCondition,omitempty"`
	// OnNoData says what an empty result, NaN or infinity counts as: Inconclusive, Fail, Pass, or Wait (it is not
	// counted, and measured again). By default it is inconclusive, unless a condition tests for that very case
	// with len, isNil, default, isNaN or isInf.
	// +kubebuilder:validation:Enum=Inconclusive;Fail;Pass;Wait
	OnNoData MetricNoData `json:"onNoData,omitempty"`
	// NoDataSeconds is how long onNoData: Wait goes on without data. Then the metric is inconclusive. The default is 300.
	// +kubebuilder:validation:Minimum=1
	NoDataSeconds *int32 `json:"noDataSeconds,omitempty"`

	// FailureLimit is how many measurements may fail. The default is 0, and -1 is no limit.
	FailureLimit *intstr.IntOrString `json:"failureLimit,omitempty"`
	// InconclusiveLimit is how many measurements may be inconclusive. The default is 0.
	InconclusiveLimit *intstr.IntOrString `json:"inconclusiveLimit,omitempty"`
	// ConsecutiveErrorLimit is how many measurements in a row may end in an error. The default is 4.
	ConsecutiveErrorLimit *intstr.IntOrString `json:"consecutiveErrorLimit,omitempty"`
	// ConsecutiveSuccessLimit is how many successes in a row the metric needs, by default none. It ends when it has them.
	ConsecutiveSuccessLimit *intstr.IntOrString `json:"consecutiveSuccessLimit,omitempty"`
}

// MetricNoData says what a measurement without a usable number counts as.
type MetricNoData string

// The values of Metric.OnNoData.
const (
	MetricNoDataInconclusive MetricNoData = "Inconclusive"
	MetricNoDataFail         MetricNoData = "Fail"
	MetricNoDataPass         MetricNoData = "Pass"
	MetricNoDataWait         MetricNoData = "Wait"
)

// MetricProvider is exactly one way to measure.
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type MetricProvider struct {
	// Prometheus runs a query.
	Prometheus *PrometheusMetric `json:"prometheus,omitempty"`
	// Web makes an HTTP request.
	Web *WebMetric `json:"web,omitempty"`
	// Datadog queries Datadog's metrics.
	Datadog *DatadogMetric `json:"datadog,omitempty"`
	// NewRelic runs an NRQL query.
	NewRelic *NewRelicMetric `json:"newRelic,omitempty"`
	// CloudWatch asks Amazon CloudWatch for metric data.
	CloudWatch *CloudWatchMetric `json:"cloudWatch,omitempty"`
	// Job runs a Job, and succeeds if it does.
	Job *JobMetric `json:"job,omitempty"`

	Wavefront  *UnsupportedProvider `json:"wavefront,omitempty"`
	Kayenta    *UnsupportedProvider `json:"kayenta,omitempty"`
	Graphite   *UnsupportedProvider `json:"graphite,omitempty"`
	Influxdb   *UnsupportedProvider `json:"influxdb,omitempty"`
	SkyWalking *UnsupportedProvider `json:"skywalking,omitempty"`
	Plugin     *UnsupportedProvider `json:"plugin,omitempty"`
}

// UnsupportedProvider is a provider of Argo Rollouts that Ballast refuses.
// +kubebuilder:pruning:PreserveUnknownFields
// +kubebuilder:validation:XValidation:rule="false",message="this provider is not supported: use prometheus, datadog, newRelic, cloudWatch, web or job"
type UnsupportedProvider struct{}

// PrometheusMetric runs a query. The result is a number for a scalar, and a list of numbers otherwise.
type PrometheusMetric struct {
	// Address is the server's URL, such as http://prometheus.monitoring:9090.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	Address string `json:"address"`
	// Query is PromQL.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=16384
	Query string `json:"query"`
	// RangeQuery evaluates the query over a period instead of now.
	RangeQuery *RangeQuery `json:"rangeQuery,omitempty"`
	// Timeout limits one measurement, in seconds. The default is 30.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=300
	Timeout     *int32 `json:"timeout,omitempty"`
	HTTPOptions `json:",inline"`
}

// RangeQuery is a period and a resolution.
type RangeQuery struct {
	// Start is an expression for a time, such as now() - duration("5m").
	// +kubebuilder:validation:MaxLength=2048
	Start string `json:"start"`
	// End is an expression for a time, such as now().
	// +kubebuilder:validation:MaxLength=2048
	End string `json:"end"`
	// Step is the time between values, such as 1m.
	// +kubebuilder:validation:MaxLength=300
	Step string `json:"step"`
}

// WebMetric makes an HTTP request. The result is the reply's JSON, or its text.
// +kubebuilder:validation:XValidation:rule="!(has(self.body) && has(self.jsonBody))",message="set either body or jsonBody"
// +kubebuilder:validation:XValidation:rule="!(has(self.body) || has(self.jsonBody)) || (has(self.method) && self.method != 'GET')",message="a body needs method POST or PUT",fieldPath=".method"
// +kubebuilder:validation:XValidation:rule="!has(self.authentication) || !has(self.authentication.sigv4) || has(self.authentication.sigv4.service)",message="a web metric must say which AWS service to sign for: set service, such as execute-api",fieldPath=".authentication.sigv4"
type WebMetric struct {
	// URL to call.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`
	// Method is GET by default.
	// +kubebuilder:validation:Enum=GET;POST;PUT
	Method string `json:"method,omitempty"`
	// Body is sent as it is.
	// +kubebuilder:validation:MaxLength=16384
	Body string `json:"body,omitempty"`
	// JSONBody is an object that is sent as JSON.
	// +kubebuilder:pruning:PreserveUnknownFields
	JSONBody *runtime.RawExtension `json:"jsonBody,omitempty"`
	// Times declares what {{times.NAME}} stands for in url, headers, body and jsonBody. Each measurement computes them anew.
	// +kubebuilder:validation:MaxItems=10
	// +listType=map
	// +listMapKey=name
	Times []TimeValue `json:"times,omitempty"`
	// JSONPath picks the result from the reply, such as {$.data.rate}. Several matches make a list.
	// +kubebuilder:validation:MaxLength=512
	JSONPath string `json:"jsonPath,omitempty"`
	// TimeoutSeconds limits one measurement. The default is 10.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=300
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
	HTTPOptions    `json:",inline"`
}

// TimeValue is a named time for a request.
type TimeValue struct {
	// Name is the NAME in {{times.NAME}}.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]+$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// At is an expression for a time, such as now() - duration("5m").
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	At string `json:"at"`
	// Format is Unix (seconds, the default), UnixMilli, or RFC3339 in UTC.
	// +kubebuilder:validation:Enum=Unix;UnixMilli;RFC3339
	Format TimeFormat `json:"format,omitempty"`
}

// TimeFormat says how a time is written.
type TimeFormat string

// The values of TimeValue.Format.
const (
	TimeUnix      TimeFormat = "Unix"
	TimeUnixMilli TimeFormat = "UnixMilli"
	TimeRFC3339   TimeFormat = "RFC3339"
)

// HTTPOptions say how to reach a server.
type HTTPOptions struct {
	// Headers are sent with each request.
	// +kubebuilder:validation:MaxItems=32
	Headers []HTTPHeader `json:"headers,omitempty"`
	// Insecure accepts any TLS certificate.
	Insecure bool `json:"insecure,omitempty"`
	// Authentication is sent with each request.
	Authentication *Authentication `json:"authentication,omitempty"`
}

// HTTPHeader is one request header.
type HTTPHeader struct {
	// Key is its name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Key string `json:"key"`
	// Value is its value.
	// +kubebuilder:validation:MaxLength=8192
	Value string `json:"value"`
}

// Authentication is at most one way to authenticate.
// +kubebuilder:validation:MaxProperties=1
type Authentication struct {
	// BasicAuth sends a name and password.
	BasicAuth *BasicAuth `json:"basicAuth,omitempty"`
	// OAuth2 gets a token with client credentials.
	OAuth2 *OAuth2 `json:"oauth2,omitempty"`
	// Sigv4 signs each request for AWS.
	Sigv4 *Sigv4 `json:"sigv4,omitempty"`
}

// Sigv4 signs requests with AWS Signature Version 4. It needs at least one field, such as region.
// +kubebuilder:validation:MinProperties=1
type Sigv4 struct {
	AWSAccess `json:",inline"`
	// Service is the name that AWS signs for, such as execute-api. For prometheus the default is aps.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Service string `json:"service,omitempty"`
}

// BasicAuth is a name and password.
type BasicAuth struct {
	// Username to send.
	Username string `json:"username"`
	// Password to send. Take it from a Secret with {{args.NAME}}.
	Password string `json:"password"`
}

// OAuth2 is a client's credentials.
type OAuth2 struct {
	// TokenURL is where tokens are issued.
	TokenURL string `json:"tokenUrl"`
	// ClientID names the client.
	ClientID string `json:"clientId"`
	// ClientSecret proves it. Take it from a Secret with {{args.NAME}}.
	ClientSecret string `json:"clientSecret"`
	// Scopes to ask for.
	// +kubebuilder:validation:MaxItems=32
	Scopes []string `json:"scopes,omitempty"`
}

// JobMetric runs a Job for each measurement.
type JobMetric struct {
	// Metadata of the Job.
	Metadata traffic.Metadata `json:"metadata,omitempty,omitzero"`
	// Spec is the spec of a batch/v1 Job.
	// +kubebuilder:pruning:PreserveUnknownFields
	Spec runtime.RawExtension `json:"spec"`
}
