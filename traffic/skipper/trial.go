package skipper

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Trial is a question to the Skippers, in the form of route objects that no request can reach:
// their hosts are made up, and each of their routes has the predicate False().
type Trial struct {
	Kind *k8s.Kind
	// Objects are to be written in this order. The first one's name changes with anything that could change the answer.
	Objects []k8s.Object
	// Routes are what a Skipper shows that accepts it.
	Routes []TrialRoute
	// Beacon is a route that any Skipper shows which has polled since the others were written. It is zero if none of them can be refused.
	Beacon TrialRoute
}

// Name identifies the question.
func (t Trial) Name() string { return t.Kind.Name + " " + t.Objects[0].GetName() }

// Site is where a Rollout's trials stand.
type Site struct {
	Namespace string
	// Domain ends their hosts.
	Domain string
	// Protocol is the one by which live routes reach the trial's Services, or "" for the default.
	Protocol string
}

// Host returns one of a trial object's hosts.
func (s Site) Host(object string, index int) string {
	return fmt.Sprintf("h%d.%s.%s.%s", index, object, s.Namespace, s.Domain)
}

// TrialRoute is one route of a trial.
type TrialRoute struct {
	// IDs are the ways in which its id may begin.
	IDs []string
	// Service is set if the route must have its endpoints.
	Service string
	// Field is what is at fault if Skipper leaves the route out, and Advice what to check there.
	Field  *field.Path
	Advice string
}

// Advice for the fields of a trial.
const (
	CheckClass = "name a class, and give labels, that every Skipper serves"
	CheckRoute = "check the names and arguments, and that Skipper's flags turn them on; its log has the reason"
)

// RefusedError says that a Skipper has read a trial and left a route of it out.
type RefusedError struct {
	TrialRoute
}

func (e *RefusedError) Error() string {
	return "refuses it: " + e.Advice
}

// CheckTrial returns nil if a Skipper accepts a trial. Its errors read on from the Skipper's name.
func (t *Table) CheckTrial(trial Trial) error {
	// Skipper reads an object whole, so any of its routes proves a poll as well as the beacon does.
	polled := len(t.matching(trial.Beacon)) > 0 || slices.ContainsFunc(trial.Routes, func(r TrialRoute) bool { return len(t.matching(r)) > 0 })
	var empty error
	for _, expected := range trial.Routes {
		switch found := t.matching(expected); {
		case len(found) == 0 && polled && expected.Field != nil:
			return &RefusedError{expected}
		case len(found) == 0:
			return fmt.Errorf("has yet to show the %s; if that lasts, check that it serves the route's class", trial.Name())
		case expected.Service != "" && found[0].noEndpoints && empty == nil:
			empty = fmt.Errorf("shows %w for %s", ErrNoEndpoints, expected.Service)
		}
	}
	return empty
}

func (t *Table) matching(expected TrialRoute) (found []*route) {
	for _, prefix := range expected.IDs {
		found = append(found, t.beginning(prefix)...)
	}
	return found
}
