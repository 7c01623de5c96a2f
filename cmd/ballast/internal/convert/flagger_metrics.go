package convert

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// The arguments of the AnalysisTemplate that holds a Canary's queries.
const (
	passesArgument = "passes" // how many measurements in a row end the run; with 0 it goes on
	hashArgument   = "hash"
)

// bounds is the range in which a metric passes.
type bounds struct {
	Min *float64 `json:"min"`
	Max *float64 `json:"max"`
}

// metrics turns Flagger's built-in checks into the guard, and Prometheus queries into an AnalysisTemplate.
func (a *flaggerAnalysis) metrics() {
	// Flagger rolls back at this many failed checks, and Ballast after more than its limit.
	failureLimit := intstr.FromInt32(max(take[int32](a.source, "threshold"), 1) - 1)
	server := a.of.text("spec.metricsServer")
	for _, item := range a.items("metrics") {
		name, window := item.text("name"), cmp.Or(item.text("interval"), "1m")
		limits, threshold := take[*bounds](item, "thresholdRange"), take[float64](item, "threshold")
		queried := !empty(item.rest["templateRef"]) || !empty(item.rest["query"])
		// Flagger runs a built-in check by its name, even beside a query.
		switch {
		case name == "request-success-rate":
			a.successRate(item, cmp.Or(limits, &bounds{Min: &threshold}))
		case name == "request-duration":
			a.duration(item)
		case !queried:
			item.lose("%s has no query and is not built in, so nothing will check it; give it a templateRef", name)
		}
		if !queried {
			continue
		}
		if query := a.query(item, window, server); query != nil {
			a.queries = append(a.queries, v1alpha1.Metric{
				Name: name, Provider: v1alpha1.MetricProvider{Prometheus: query}, SuccessCondition: cmp.Or(limits, &bounds{Max: &threshold}).condition(),
				InitialDelay: view.Duration(a.interval), Interval: view.Duration(a.interval), FailureLimit: &failureLimit, OnNoData: v1alpha1.MetricNoDataFail,
				ConsecutiveSuccessLimit: new(intstr.FromString("{{args." + passesArgument + "}}")),
			})
		}
	}
	if len(a.queries) > 0 {
		args := []v1alpha1.Argument{{Name: passesArgument, Value: new("0")}}
		if a.needsHash {
			args = append(args, v1alpha1.Argument{Name: hashArgument})
		}
		template := a.of.begin("AnalysisTemplate")
		template.put("spec.metrics", a.queries)
		template.put("spec.args", args)
		a.of.emit(template)
	}
}

func (b *bounds) condition() string {
	var tests []string
	if b.Min != nil {
		tests = append(tests, fmt.Sprintf("result[0] >= %v", *b.Min))
	}
	if b.Max != nil {
		tests = append(tests, fmt.Sprintf("result[0] <= %v", *b.Max))
	}
	return strings.Join(tests, " && ")
}

// request runs the queries.
func (a *flaggerAnalysis) request(args ...v1alpha1.Argument) *v1alpha1.RolloutAnalysis {
	if a.needsHash {
		args = append(args, v1alpha1.Argument{Name: hashArgument, ValueFrom: &v1alpha1.ArgumentSource{PodTemplateHashValue: v1alpha1.LatestHash}})
	}
	return &v1alpha1.RolloutAnalysis{Templates: []v1alpha1.AnalysisTemplateRef{{TemplateName: a.document.GetName()}}, Args: args}
}

// background also runs them from a step on, since Flagger counts failures over the whole release and while it waits for approval.
func (a *flaggerAnalysis) background(step int) {
	if len(a.queries) > 0 {
		a.of.rollout.put("spec.strategy.canary.analysis", v1alpha1.BackgroundAnalysis{RolloutAnalysis: *a.request(), StartingStep: int32(step)})
	}
}

// guard turns the guard on for a built-in check, if there are Skippers for it to read.
func (a *flaggerAnalysis) guard(item *source) fields {
	if !a.of.routed || a.of.byNginx {
		item.weaken("", "nothing will check it, since the guard reads Skipper; convert the Canary together with an Ingress for Skipper, or give the metric another name and a templateRef")
		return nil
	}
	if a.of.rollout.spec()["guard"] == nil {
		a.of.rollout.put("spec.guard", fields{})
	}
	return a.of.rollout.spec()["guard"].(fields)
}

func (a *flaggerAnalysis) successRate(item *source, limits *bounds) {
	guard := a.guard(item)
	if guard == nil {
		return
	}
	if limits.Min != nil {
		tolerated := math.Round((100-*limits.Min)*1e6) / 1e6
		if earlier, ok := guard["toleratedErrorPercent"].(float64); ok {
			tolerated = min(tolerated, earlier)
		}
		guard["toleratedErrorPercent"], guard["maxErrorRatio"] = tolerated, 1
	}
	if limits.Max != nil && *limits.Max < 100 {
		item.weaken("thresholdRange.max", "the guard has no upper limit for successes; write it as a query")
	}
	item.weaken("", "the guard lets a release miss this rate if stable does as badly; to keep a fixed limit, give the metric another name and a templateRef")
}

func (a *flaggerAnalysis) duration(item *source) {
	if a.guard(item) != nil {
		item.weaken("", "the guard compares latency and errors with stable's and has no fixed limit, so latency can creep up from release to release; "+
			"to keep the limit, give the metric another name and a templateRef")
	}
}

var templateVariable = regexp.MustCompile(`{{-?\s*(.*?)\s*-?}}`)

// query returns a metric's Prometheus query with Flagger's variables filled in, or nil.
func (a *flaggerAnalysis) query(item *source, window, server string) *v1alpha1.PrometheusMetric {
	query := &v1alpha1.PrometheusMetric{Address: server, Query: item.text("query")}
	if name := item.text("templateRef.name"); name != "" {
		if query.Query != "" {
			item.weaken("query", "only the templateRef is carried over; make the query a metric of its own")
		}
		query = a.metricTemplate(item, name)
	} else if server == "" {
		item.lose("nothing will run this query, since the address of Prometheus is not known; set spec.metricsServer")
		return nil
	}
	if query == nil {
		return nil
	}
	f := a.of
	values := map[string]string{
		"name": f.document.GetName(), "namespace": f.document.GetNamespace(), "interval": window,
		"target": f.target, "service": f.service, "ingress": cmp.Or(f.ingress, f.target),
	}
	for name, value := range take[map[string]string](item, "templateVariables") {
		values["variables."+name] = value
	}
	var unknown []string
	query.Query = templateVariable.ReplaceAllStringFunc(query.Query, func(use string) string {
		value := values[templateVariable.FindStringSubmatch(use)[1]]
		if value == "" {
			unknown = append(unknown, use)
		}
		return cmp.Or(value, use)
	})
	if len(unknown) > 0 {
		item.weaken("", "its query will find nothing until you fill in %s in the result", strings.Join(unknown, " and "))
	}
	// Under Flagger the workload's name leads to the new pods alone. Under Ballast it leads to stable's too, or to none.
	selection := strings.ReplaceAll(query.Query, `namespace="`+values["namespace"]+`"`, "")
	if slices.ContainsFunc([]string{f.target, f.service, values["ingress"], values["name"], "canary", "primary"}, func(name string) bool {
		return strings.Contains(selection, name)
	}) {
		a.needsHash = true
		item.weaken("", "its query finds the new pods by Flagger's names, which now fit all revisions or none; in the result, select by the pod label %s=\"{{args.%s}}\"", v1alpha1.HashLabel, hashArgument)
	}
	return query
}

func (a *flaggerAnalysis) metricTemplate(item *source, name string) *v1alpha1.PrometheusMetric {
	document := a.find("flagger.app", "MetricTemplate", cmp.Or(item.text("templateRef.namespace"), a.document.GetNamespace()), name)
	take[any](item, "templateRef")
	if document == nil {
		item.lose("nothing will check it, since MetricTemplate %s is not in the input; convert both together", name)
		return nil
	}
	template := a.consume(document)
	if kind := template.text("spec.provider.type"); kind != "prometheus" {
		clear(template.rest)
		item.lose("nothing will check it, since convert rewrites no %s query; write it as a metric of an AnalysisTemplate", kind)
		return nil
	}
	query := &v1alpha1.PrometheusMetric{Address: template.text("spec.provider.address"), Query: template.text("spec.query")}
	query.Insecure = take[bool](template, "spec.provider.insecureSkipVerify")
	headers := take[map[string][]string](template, "spec.provider.headers")
	for _, key := range slices.Sorted(maps.Keys(headers)) {
		query.Headers = append(query.Headers, v1alpha1.HTTPHeader{Key: key, Value: strings.Join(headers[key], ", ")})
	}
	if secret := template.text("spec.provider.secretRef.name"); secret != "" {
		item.weaken("templateRef", "its query is sent without the credentials in Secret %s; add them to the result, as authentication or a header", secret)
	}
	return query
}
