package lint

import (
	"encoding/json"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func runRules(spec *v1alpha1.AnalysisRunSpec) field.ErrorList {
	if _, err := analysis.Plan(spec); err != nil {
		return field.ErrorList{field.Forbidden(field.NewPath("spec"), err.Error())}
	}
	return nil
}

// templateRules checks each metric as far as it can be without the arguments that a Rollout will give.
func templateRules(spec *v1alpha1.AnalysisTemplateSpec) (problems field.ErrorList) {
	for i, metric := range spec.Metrics {
		// Any text will do in a request, but not in a schedule, a condition or a range.
		if len(openArguments(analysis.Parsed(metric), spec.Args)) > 0 {
			continue
		}
		run := v1alpha1.AnalysisRunSpec{Metrics: []v1alpha1.Metric{metric}, Args: slices.Concat(openArguments(metric, spec.Args), spec.Args)}
		if _, err := analysis.Plan(&run); err != nil {
			problems = append(problems, field.Forbidden(field.NewPath("spec", "metrics").Index(i), err.Error()))
		}
	}
	return problems
}

var argumentUse = regexp.MustCompile(`{{\s*args\.([^\s{}]+)\s*}}`)

// openArguments returns a placeholder for each argument that parts of a metric use and the template has no value for.
func openArguments(parts any, args []v1alpha1.Argument) (open []v1alpha1.Argument) {
	text, _ := json.Marshal(parts) // it has just been decoded
	for _, use := range argumentUse.FindAllStringSubmatch(string(text), -1) {
		if !slices.ContainsFunc(slices.Concat(args, open), func(arg v1alpha1.Argument) bool {
			return arg.Name == use[1] && (arg.Value != nil || arg.ValueFrom != nil && arg.ValueFrom.SecretKeyRef != nil)
		}) {
			open = append(open, v1alpha1.Argument{Name: use[1], Value: ptr.To("1")})
		}
	}
	return open
}
