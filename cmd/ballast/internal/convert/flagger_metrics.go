package convert

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// metrics turns Flagger's built-in checks into the guard, and Prometheus queries into a background analysis.
func (f *canary) metrics(interval time.Duration) {
	// Flagger rolls back at this many failed checks, and Ballast after more than its limit.
	failureLimit := intstr.FromInt32(max(take[int32](f.source, analysisPath+"threshold"), 1) - 1)
	server := f.text("spec.metricsServer")
	var metrics []v1alpha1.Metric
	for _, item := range f.items(analysisPath + "metrics") {
		name, window := item.text("name"), cmp.Or(item.text("interval"), "1m")
		low, high := take[*float64](item, "thresholdRange.min"), take[*float64](item, "thresholdRange.max")
		threshold := take[*float64](item, "threshold")
		if item.rest["templateRef"] == nil && item.rest["query"] == nil {
			f.builtIn(item, name, cmp.Or(low, threshold))
			continue
		}
		query := f.query(item, window, server)
		if query == nil {
			continue
		}
		var bounds []string
		if low != nil {
			bounds = append(bounds, fmt.Sprintf("result[0] >= %v", *low))
		}
		if low == nil {
			high = cmp.Or(high, threshold, new(float64))
		}
		if high != nil {
			bounds = append(bounds, fmt.Sprintf("result[0] <= %v", *high))
		}
		metrics = append(metrics, v1alpha1.Metric{
			Name: name, Provider: v1alpha1.MetricProvider{Prometheus: query}, SuccessCondition: strings.Join(bounds, " && "),
			InitialDelay: view.Duration(interval), Interval: view.Duration(interval), FailureLimit: &failureLimit, OnNoData: v1alpha1.MetricNoDataFail,
		})
		item.note("", "check that its query selects the new revision: Ballast's pods carry the label %s", v1alpha1.HashLabel)
	}
	if len(metrics) > 0 {
		template := f.begin("AnalysisTemplate")
		template.put("spec.metrics", metrics)
		f.emit(template)
		f.rollout.put("spec.strategy.canary.analysis.templates", []v1alpha1.AnalysisTemplateRef{{TemplateName: f.document.GetName()}})
	}
}

func (f *canary) builtIn(item *source, name string, least *float64) {
	if !f.routed || name != "request-success-rate" && name != "request-duration" {
		item.discard("write it as a metric of an AnalysisTemplate")
		return
	}
	if f.rollout.spec()["guard"] == nil {
		f.rollout.put("spec.guard", fields{})
	}
	if name == "request-success-rate" && least != nil {
		f.rollout.put("spec.guard.toleratedErrorPercent", math.Round((100-*least)*1e6)/1e6)
	}
	item.note("", "became the guard, which compares with the stable revision instead of a fixed limit, and only at a weight")
}

var templateVariable = regexp.MustCompile(`{{-?\s*(.*?)\s*-?}}`)

// query returns a metric's Prometheus query with Flagger's variables filled in, or nil.
func (f *canary) query(item *source, window, server string) *v1alpha1.PrometheusMetric {
	query := &v1alpha1.PrometheusMetric{Address: server, Query: item.text("query")}
	if name := item.text("templateRef.name"); name != "" {
		document := f.find("flagger.app", "MetricTemplate", cmp.Or(item.text("templateRef.namespace"), f.document.GetNamespace()), name)
		if document == nil {
			item.discard("MetricTemplate " + name + " is not in the input")
			return nil
		}
		template := f.consume(document)
		if kind := template.text("spec.provider.type"); kind != "prometheus" {
			clear(template.rest)
			item.discard("Ballast has no provider " + kind + "; a web or job metric can query it")
			return nil
		}
		query.Address, query.Query = template.text("spec.provider.address"), template.text("spec.query")
		query.Insecure = take[bool](template, "spec.provider.insecureSkipVerify")
	}
	if query.Address == "" {
		item.discard("set spec.metricsServer to the address of Prometheus")
		return nil
	}
	values := map[string]string{
		"name": f.document.GetName(), "namespace": f.document.GetNamespace(), "target": f.target, "service": f.service, "ingress": f.ingress, "interval": window,
	}
	for name, value := range take[map[string]string](item, "templateVariables") {
		values["variables."+name] = value
	}
	query.Query = templateVariable.ReplaceAllStringFunc(query.Query, func(use string) string {
		value := values[templateVariable.FindStringSubmatch(use)[1]]
		if value == "" {
			item.note("", "fill in %s in its query", use)
		}
		return cmp.Or(value, use)
	})
	return query
}
