package v1alpha1

import "k8s.io/apimachinery/pkg/util/intstr"

// DatadogMetric queries Datadog. The result is a number, or with apiVersion v2 and a query that groups, a list of numbers.
// +kubebuilder:validation:XValidation:rule="has(self.query) != has(self.queries)",message="set either query or queries"
// +kubebuilder:validation:XValidation:rule="(has(self.apiVersion) && self.apiVersion == 'v2') || !(has(self.queries) || has(self.formula) || has(self.aggregator))",message="queries, formula and aggregator need apiVersion v2",fieldPath=".apiVersion"
// +kubebuilder:validation:XValidation:rule="!has(self.formula) || has(self.queries)",message="a formula computes with named queries: use queries in place of query",fieldPath=".formula"
// +kubebuilder:validation:XValidation:rule="!has(self.queries) || size(self.queries) == 1 || has(self.formula)",message="several queries need a formula that makes one result of them",fieldPath=".formula"
type DatadogMetric struct {
	// APIVersion is that of Datadog's API. The default is v1.
	// +kubebuilder:validation:Enum=v1;v2
	APIVersion string `json:"apiVersion,omitempty"`
	// Query is a metrics query, such as sum:requests.errors{service:shop}.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=16384
	Query string `json:"query,omitempty"`
	// Queries are named for the formula.
	// +kubebuilder:validation:MinProperties=1
	// +kubebuilder:validation:MaxProperties=50
	Queries map[string]string `json:"queries,omitempty"`
	// Formula computes the result from the queries, such as errors / requests.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=16384
	Formula string `json:"formula,omitempty"`
	// Aggregator makes one number of a query's points. The default is last.
	// +kubebuilder:validation:Enum=avg;min;max;sum;last;percentile;mean;l2norm;area
	Aggregator string `json:"aggregator,omitempty"`
	// Interval is how far back the query looks. The default is 5m.
	// +kubebuilder:validation:MaxLength=300
	Interval string `json:"interval,omitempty"`
	// RequestTimeout limits one measurement. The default is 10s, and the most 5m.
	// +kubebuilder:validation:MaxLength=300
	RequestTimeout string `json:"requestTimeout,omitempty"`
	// SecretRef names the Secret with api-key, app-key and, for another site than datadoghq.com, address.
	SecretRef DatadogSecretRef `json:"secretRef,omitempty,omitzero"`
}

// DatadogSecretRef names a Secret in the run's namespace or, if that has none, one that the controller shares.
type DatadogSecretRef struct {
	// Name is datadog by default.
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`
	// Namespaced rules out a Secret that the controller shares.
	Namespaced bool `json:"namespaced,omitempty"`
}

// NewRelicMetric runs an NRQL query. The result is an object for one row, and a list of objects for several.
type NewRelicMetric struct {
	// Query is NRQL.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=16384
	Query string `json:"query"`
	// Profile names the Secret with personal-api-key, account-id and, outside the US, region. The default is newrelic.
	// +kubebuilder:validation:MaxLength=253
	Profile string `json:"profile,omitempty"`
	// Timeout is how long New Relic may work on the query, in seconds. The default is 5.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=300
	Timeout *int32 `json:"timeout,omitempty"`
}

// CloudWatchMetric calls GetMetricData. The result is a list of series, each with its Values, newest first.
type CloudWatchMetric struct {
	// MetricDataQueries say what to get and compute.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=500
	MetricDataQueries []CloudWatchQuery `json:"metricDataQueries"`
	// Interval is how far back the queries look. The default is 5m.
	// +kubebuilder:validation:MaxLength=300
	Interval  string `json:"interval,omitempty"`
	AWSAccess `json:",inline"`
}

// CloudWatchQuery is a metric or an expression.
// +kubebuilder:validation:XValidation:rule="has(self.expression) != has(self.metricStat)",message="set either expression or metricStat"
type CloudWatchQuery struct {
	// ID names it in expressions and in the result.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ID string `json:"id"`
	// Expression is metric math, such as errors / requests, or a Metrics Insights query.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	Expression string `json:"expression,omitempty"`
	// MetricStat is a statistic of one metric.
	MetricStat *CloudWatchMetricStat `json:"metricStat,omitempty"`
	// Label is the series' Label in the result.
	// +kubebuilder:validation:MaxLength=2048
	Label string `json:"label,omitempty"`
	// Period is the seconds between an expression's values.
	Period *intstr.IntOrString `json:"period,omitempty"`
	// ReturnData is true by default. If false, the query is left out of the result.
	ReturnData *bool `json:"returnData,omitempty"`
}

// CloudWatchMetricStat is a statistic of one metric.
type CloudWatchMetricStat struct {
	// Metric says which.
	Metric CloudWatchMetricName `json:"metric"`
	// Period is the seconds between values, such as 60.
	Period intstr.IntOrString `json:"period"`
	// Stat is such as Sum, Average or p99.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Stat string `json:"stat"`
	// Unit selects the values that were stored with it. By default all count.
	// +kubebuilder:validation:MaxLength=255
	Unit string `json:"unit,omitempty"`
}

// CloudWatchMetricName identifies a metric.
type CloudWatchMetricName struct {
	// Namespace is CloudWatch's, such as AWS/ApplicationELB.
	// +kubebuilder:validation:MaxLength=255
	Namespace string `json:"namespace,omitempty"`
	// MetricName is the metric's name.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	MetricName string `json:"metricName"`
	// Dimensions are all those that it was stored with.
	// +kubebuilder:validation:MaxItems=30
	Dimensions []CloudWatchDimension `json:"dimensions,omitempty"`
}

// CloudWatchDimension is one name and value of a metric.
type CloudWatchDimension struct {
	// Name of the dimension.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name"`
	// Value that it must have.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Value string `json:"value"`
}

// AWSAccess says as whom, and where, AWS is called.
type AWSAccess struct {
	// Region is such as eu-central-1. The default is the AWS_REGION beside the keys.
	// +kubebuilder:validation:MaxLength=253
	Region string `json:"region,omitempty"`
	// Profile names the Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. The default is aws or, without such a
	// Secret, the controller's own identity if it shares that.
	// +kubebuilder:validation:MaxLength=253
	Profile string `json:"profile,omitempty"`
	// RoleARN is a role to assume with those keys.
	// +kubebuilder:validation:MaxLength=2048
	RoleARN string `json:"roleArn,omitempty"`
}
