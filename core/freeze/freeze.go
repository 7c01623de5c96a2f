// Package freeze says which Rollouts a Freeze selects, and when it holds. Whatever cannot be read counts as holding.
package freeze

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Rule is a Freeze that has been parsed.
type Rule struct {
	*v1alpha1.Freeze
	Problems field.ErrorList

	rollouts, namespaces labels.Selector
	// windows is empty for a Freeze that holds all the time between from and until.
	windows []window
}

// Parse loads time zones, so it belongs before a decision.
func Parse(freeze *v1alpha1.Freeze) Rule {
	path, rule := field.NewPath("spec"), Rule{Freeze: freeze, rollouts: labels.Everything(), namespaces: labels.Everything()}
	if freeze.DecodeError != "" {
		rule.Freeze = &v1alpha1.Freeze{ObjectMeta: freeze.ObjectMeta, Status: freeze.Status}
		rule.Problems = field.ErrorList{field.Invalid(path, field.OmitValueType{}, freeze.DecodeError)}
		return rule
	}
	for i, schedule := range freeze.Spec.Schedules {
		w, problems := parseWindow(schedule, path.Child("schedules").Index(i))
		rule.windows, rule.Problems = append(rule.windows, w), append(rule.Problems, problems...)
	}
	if len(rule.Problems) > 0 {
		rule.windows = nil
	}
	parseSelector := func(into *labels.Selector, asked *metav1.LabelSelector, name string) {
		if selector, err := metav1.LabelSelectorAsSelector(asked); err != nil {
			rule.Problems = append(rule.Problems, field.Invalid(path.Child(name), field.OmitValueType{}, err.Error()))
		} else if asked != nil {
			*into = selector
		}
	}
	parseSelector(&rule.rollouts, freeze.Spec.Selector, "selector")
	parseSelector(&rule.namespaces, freeze.Spec.NamespaceSelector, "namespaceSelector")
	return rule
}

// Unreadable stands for the Freezes of a cluster that does not let the controller list them.
func Unreadable(err error) Rule {
	return Parse(&v1alpha1.Freeze{DecodeError: err.Error()})
}

// WithoutNamespaces is the rule in a cluster that does not let the controller list those. It holds in all of them, at its own times.
func (r Rule) WithoutNamespaces(err error) Rule {
	r.Problems = append(slices.Clip(r.Problems), field.Invalid(field.NewPath("spec", "namespaceSelector"), field.OmitValueType{}, err.Error()))
	return r
}

// Selects reports whether a Rollout's labels match.
func (r Rule) Selects(rollout metav1.Object) bool {
	return r.rollouts.Matches(labels.Set(rollout.GetLabels()))
}

// InEveryNamespace reports whether a namespace's labels do not matter.
func (r Rule) InEveryNamespace() bool {
	return r.namespaces.Empty()
}

// SelectsNamespace reports whether a namespace's labels match.
func (r Rule) SelectsNamespace(namespace metav1.Object) bool {
	return r.namespaces.Matches(labels.Set(namespace.GetLabels()))
}

// Problem puts the Problems into one text, or is "".
func (r Rule) Problem() string {
	if len(r.Problems) == 0 {
		return ""
	}
	return r.Problems.ToAggregate().Error()
}

// State is a Freeze at one moment.
type State struct {
	Active bool
	// Changes is when it ends or begins. It is zero if that is not in sight.
	Changes time.Time
}

// At returns the state at a time. A Freeze holds from its start up to, but not at, its end.
func (r Rule) At(now time.Time) State {
	from, until := r.Spec.From, r.Spec.Until
	over := func(t time.Time) bool { return until != nil && !t.Before(until.Time) }
	begins := now
	if from != nil && now.Before(from.Time) {
		begins = from.Time
	}
	if len(r.windows) > 0 {
		begins = firstCovered(r.windows, begins)
	}
	switch {
	case begins.IsZero() || over(begins):
		return State{}
	case begins.After(now):
		return State{Changes: begins}
	}
	ends := firstUncovered(r.windows, now)
	if until != nil && (ends.IsZero() || over(ends)) {
		ends = until.Time
	}
	return State{Active: true, Changes: ends}
}

// Time is Changes as a status has it.
func (s State) Time() *metav1.Time {
	if s.Changes.IsZero() {
		return nil
	}
	return new(metav1.NewTime(s.Changes).Rfc3339Copy())
}

// StatusFor returns the Freeze's own status for a state.
func (r Rule) StatusFor(state State) v1alpha1.FreezeStatus {
	status := v1alpha1.FreezeStatus{ObservedGeneration: r.Generation, Active: state.Active, Problem: r.Problem()}
	if state.Active {
		status.Until = state.Time()
	} else {
		status.Next = state.Time()
	}
	return status
}
