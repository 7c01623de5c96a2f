// Package lint finds, without a cluster, what the API server and the controller would have against an object.
package lint

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/core/freeze"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// anyController stands for a controller that allows everything: what its flags forbid, a file cannot show.
var anyController = spec.Options{ConfigMaps: true, Secrets: true, CredentialSets: true}

// Applies reports whether a document is in Ballast's API group.
func Applies(document *manifest.Document) bool {
	return document.GroupVersionKind().Group == v1alpha1.GroupVersion.Group
}

// Prune removes the fields that a document's kind does not have, and returns their paths.
func Prune(document *manifest.Document) []string {
	return schemas()[document.GetKind()].prune(document.Object)
}

// Check returns the problems of a document in Ballast's API group, ordered by field.
func Check(document *manifest.Document) []Problem {
	_, problems := Rollout(document)
	return problems
}

// Rollout returns a Rollout as the API server would store it, or its problems.
func Rollout(document *manifest.Document) (*v1alpha1.Rollout, []Problem) {
	rollout, errors := check(document)
	var problems []Problem
	for _, err := range errors {
		problems = append(problems, Problem{document.File, document.GetKind(), document.GetName(), err.Field, explain(err)})
	}
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Message, b.Message))
	})
	return rollout, problems
}

// Warnings lists what may cost requests in a valid Rollout.
func Warnings(rollout *v1alpha1.Rollout) []string {
	rules := spec.RulesOf(rollout, anyController)
	warnings := spec.Warnings(&rollout.Spec, rules, rollout.Spec.Template)
	if advice := spec.LonePod(&rollout.Spec, rules); advice != "" {
		warnings = append(warnings, advice)
	}
	return warnings
}

func check(document *manifest.Document) (rollout *v1alpha1.Rollout, problems field.ErrorList) {
	schema := schemas()[document.GetKind()]
	switch version := v1alpha1.GroupVersion.String(); {
	case document.GetAPIVersion() != version:
		return nil, field.ErrorList{field.NotSupported(field.NewPath("apiVersion"), document.GetAPIVersion(), []string{version})}
	case schema == nil:
		return nil, field.ErrorList{field.NotSupported(field.NewPath("kind"), document.GetKind(), slices.Sorted(maps.Keys(schemas())))}
	}
	object := document.DeepCopy().Object
	// The controller's rules count on the CRD's.
	if problems = schema.admit(object); len(problems) == 0 {
		rollout, problems = controllerRules(document.GetKind(), object)
	}
	return rollout, problems
}

func controllerRules(kind string, object map[string]any) (*v1alpha1.Rollout, field.ErrorList) {
	switch kind {
	case "Rollout":
		var rollout v1alpha1.Rollout
		if problems := decode(object, &rollout, &rollout.DecodeError); problems != nil {
			return nil, problems
		}
		return &rollout, spec.Validate(&rollout, anyController)
	case "AnalysisRun":
		var run v1alpha1.AnalysisRun
		if problems := decode(object, &run, &run.DecodeError); problems != nil {
			return nil, problems
		}
		return nil, runRules(&run.Spec)
	case "AnalysisTemplate", "ClusterAnalysisTemplate":
		var template v1alpha1.AnalysisTemplate
		if problems := decode(object, &template, &template.DecodeError); problems != nil {
			return nil, problems
		}
		return nil, templateRules(&template.Spec)
	case "Freeze":
		var decoded v1alpha1.Freeze
		if problems := decode(object, &decoded, &decoded.DecodeError); problems != nil {
			return nil, problems
		}
		return nil, freeze.Parse(&decoded).Problems
	default:
		return nil, field.ErrorList{field.Invalid(field.NewPath("kind"), kind, "lint has no rules for this kind")}
	}
}

// decode reads an object as the controller does, whose types put what they cannot read in a field.
func decode(object map[string]any, into json.Unmarshaler, decodeError *string) field.ErrorList {
	data, err := json.Marshal(object)
	if err == nil {
		err = into.UnmarshalJSON(data)
	}
	if err != nil {
		*decodeError = err.Error()
	}
	if *decodeError != "" {
		return field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, *decodeError)}
	}
	return nil
}
