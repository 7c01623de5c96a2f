package convert

import (
	"slices"
	"strings"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// argoAnalysis handles an analysis that Argo skips if it has no templates.
func argoAnalysis(strategy part, name string) {
	if analysis := strategy.child(name); analysis.values != nil && empty(analysis.values["templates"]) {
		strategy.dropInert("it has no templates", name)
	} else {
		argoArguments(analysis, analysis.list("templates"))
	}
}

// argoArguments drops the arguments that no template knows. Argo passes over those, and Ballast holds the release.
func argoArguments(analysis part, refs []part) {
	var templates []*argoTemplate
	for ; len(refs) > 0; refs = refs[1:] {
		kind, name := "AnalysisTemplate", refs[0].word("templateName")
		if refs[0].values["clusterScope"] == true {
			kind = "ClusterAnalysisTemplate"
		}
		document := analysis.find(argoGroup, kind, analysis.document.GetNamespace(), name)
		if document == nil {
			analysis.note(analysis.path, "%s %s is not in the input; releases are held until you have converted it too", kind, name)
			return
		}
		if template := analysis.argoTemplate(document); !slices.Contains(templates, template) && len(templates) < maxTemplates {
			templates, refs = append(templates, template), append(refs, template.includes...)
		}
	}
	analysis.keep("args", func(arg part) bool {
		known := len(templates) == 0 || slices.ContainsFunc(templates, func(t *argoTemplate) bool { return t.arguments[arg.word("name")] })
		if !known {
			arg.note(arg.path, "dropped; no template has an argument %q", arg.word("name"))
		}
		return known
	})
}

// maxTemplates is above what the controller allows in one analysis.
const maxTemplates = 64

// argoTemplate is what Rollouts need to know of a template. Many may share one, so it is read once.
type argoTemplate struct {
	arguments map[string]bool // declared or used
	includes  []part
}

func (c *conversion) argoTemplate(document *manifest.Document) *argoTemplate {
	if c.argoTemplates[document] == nil {
		spec := part{values: document.Object}.child("spec")
		template := &argoTemplate{arguments: map[string]bool{}, includes: spec.list("templates")}
		for _, arg := range spec.list("args") {
			template.arguments[arg.word("name")] = true
		}
		for _, use := range templateVariable.FindAllStringSubmatch(k8s.JSON(spec.values), -1) {
			template.arguments[strings.TrimPrefix(use[1], "args.")] = true
		}
		c.argoTemplates[document] = template
	}
	return c.argoTemplates[document]
}

func argoMetrics(spec part) {
	for _, metric := range spec.list("metrics") {
		prometheus, web := metric.child("provider.prometheus"), metric.child("provider.web")
		for _, provider := range []part{prometheus, web} {
			provider.dropHollow("authentication", "timeout", "timeoutSeconds", "method")
			provider.child("authentication").dropHollow("basicAuth", "oauth2", "sigv4")
		}
		metric.child("provider.datadog").dropHollow("query", "queries", "formula", "aggregator")
		for _, name := range []string{"datadog", "newRelic", "cloudWatch", "prometheus.authentication.sigv4"} {
			if provider := metric.child("provider." + name); provider.values != nil && provider.child("secretRef").values["namespaced"] != true {
				provider.note(provider.path, "its keys now come from a Secret in the Rollout's namespace, unless the controller shares some; see docs/providers.md")
			}
		}
		if path := web.word("jsonPath"); strings.ContainsAny(path, "*?:") {
			web.weaken(web.path+".jsonPath", "of several matches Argo judges the first, and Ballast the list of all; make the path match once, or the conditions take a list")
		}
	}
}
