// Package analysis decides everything about an AnalysisRun: its spec from templates, which measurements are
// due, what a result means, and the verdict. It does no I/O.
package analysis

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// The limits of one run. The first two are also in the CRD.
const (
	maxMetrics   = 50
	maxArguments = 50
	maxTemplates = 50
)

// maxLoaded bounds the templates of one Rollout, each of which is watched.
const maxLoaded = 200

// Templates holds templates of both kinds.
type Templates map[v1alpha1.AnalysisTemplateRef]*v1alpha1.AnalysisTemplate

// Load adds the templates that refs name, and those that they include. get returns nil for one that does not exist.
func (t Templates) Load(refs []v1alpha1.AnalysisTemplateRef, get func(v1alpha1.AnalysisTemplateRef) (*v1alpha1.AnalysisTemplate, error)) error {
	for _, ref := range refs {
		if _, known := t[ref]; known {
			continue
		}
		if len(t) == maxLoaded {
			return fmt.Errorf("its analyses use more than the limit of %d templates", maxLoaded)
		}
		template, err := get(ref)
		if err != nil {
			return err
		}
		if t[ref] = template; template != nil {
			if err := t.Load(template.Spec.Templates, get); err != nil {
				return err
			}
		}
	}
	return nil
}

// Compose merges the templates of an analysis, each once, into a run's spec. Its arguments may still
// refer to the Rollout: see Subject.Bind.
func (t Templates) Compose(analysis *v1alpha1.RolloutAnalysis) (v1alpha1.AnalysisRunSpec, error) {
	c := composer{templates: t, given: len(analysis.Args), seen: map[v1alpha1.AnalysisTemplateRef]bool{}, declared: map[string]bool{}}
	c.spec.Args = slices.Clone(analysis.Args)
	c.addOptions(analysis.MetricOptions)
	if err := c.include(analysis.Templates); err != nil {
		return v1alpha1.AnalysisRunSpec{}, err
	}
	// A misspelt argument would leave a template's default in force.
	for _, arg := range analysis.Args {
		if !c.declared[arg.Name] && !uses(c.spec.Metrics, arg.Name) {
			return v1alpha1.AnalysisRunSpec{}, fmt.Errorf("no template has an argument %q: correct the name, or remove it from args", arg.Name)
		}
	}
	return *c.spec.DeepCopy(), nil
}

type composer struct {
	templates Templates
	seen      map[v1alpha1.AnalysisTemplateRef]bool
	declared  map[string]bool // the templates' arguments
	// given is how many of the spec's arguments came from the Rollout. They come first, and win.
	given int
	spec  v1alpha1.AnalysisRunSpec
}

func (c *composer) include(refs []v1alpha1.AnalysisTemplateRef) error {
	for _, ref := range refs {
		if c.seen[ref] {
			continue
		}
		c.seen[ref] = true
		template := c.templates[ref]
		if err := c.add(template); err != nil {
			return fmt.Errorf("%s %w", describe(ref), err)
		}
		if err := c.include(template.Spec.Templates); err != nil {
			return err
		}
	}
	return nil
}

// add's errors complete a sentence about the template.
func (c *composer) add(template *v1alpha1.AnalysisTemplate) error {
	switch {
	case len(c.seen) > maxTemplates:
		return fmt.Errorf("is beyond the limit of %d templates in one analysis", maxTemplates)
	case template == nil:
		return errors.New("does not exist: create it, or correct templateName and clusterScope")
	case template.DecodeError != "":
		return fmt.Errorf("cannot be read: %s", template.DecodeError)
	}
	for _, metric := range template.Spec.Metrics {
		if slices.ContainsFunc(c.spec.Metrics, func(m v1alpha1.Metric) bool { return m.Name == metric.Name }) {
			return fmt.Errorf("has a metric %q, and so has another template: rename one", metric.Name)
		}
		c.spec.Metrics = append(c.spec.Metrics, metric)
	}
	for _, arg := range template.Spec.Args {
		c.declared[arg.Name] = true
		i := slices.IndexFunc(c.spec.Args, func(a v1alpha1.Argument) bool { return a.Name == arg.Name })
		switch {
		case i < 0:
			c.spec.Args = append(c.spec.Args, arg)
		case !hasValue(c.spec.Args[i]):
			c.spec.Args[i] = arg
		case i >= c.given && hasValue(arg) && !reflect.DeepEqual(arg, c.spec.Args[i]):
			return fmt.Errorf("and another template give the argument %q different values: set it in the Rollout's args", arg.Name)
		}
	}
	c.addOptions(template.Spec.MetricOptions)
	return nil
}

func (c *composer) addOptions(options v1alpha1.MetricOptions) {
	c.spec.DryRun = append(c.spec.DryRun, options.DryRun...)
	c.spec.MeasurementRetention = append(c.spec.MeasurementRetention, options.MeasurementRetention...)
}

func hasValue(arg v1alpha1.Argument) bool { return arg.Value != nil || arg.ValueFrom != nil }

func describe(ref v1alpha1.AnalysisTemplateRef) string {
	if ref.ClusterScope {
		return fmt.Sprintf("ClusterAnalysisTemplate %q", ref.TemplateName)
	}
	return fmt.Sprintf("AnalysisTemplate %q", ref.TemplateName)
}
