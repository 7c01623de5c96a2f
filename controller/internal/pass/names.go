package pass

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// unknownNames are the spec's predicates and filters that neither Skipper comes with nor the operator has allowed.
func (p Pass) unknownNames(r routers) (names []k8s.Field[string]) {
	for _, k := range r.kinds {
		if k.wanted != nil {
			names = append(names, k.wanted.Unfamiliar()...)
		}
	}
	return slices.DeleteFunc(names, func(name k8s.Field[string]) bool { return slices.Contains(p.Options.SkipperNames, name.Value) })
}

// caution puts a predicate or filter that may be misspelt into a message, or returns "" if there is none.
func (p Pass) caution(r routers, format string) string {
	if names := p.unknownNames(r); len(names) > 0 {
		return fmt.Sprintf(format, fmt.Sprintf("the name %.60q", names[0].Value))
	}
	return ""
}

// newNames stands in for a trial where there is no Skipper to ask. It keeps an unknown name off a route that serves,
// since a Skipper without it would drop that route. A name that the route has already stays.
func (p Pass) newNames(r routers) field.ErrorList {
	var live []k8s.Field[string]
	for _, router := range r.serving() {
		live = append(live, router.Unfamiliar()...)
	}
	for _, name := range p.unknownNames(r) {
		if len(r.serving()) > 0 && !slices.ContainsFunc(live, func(other k8s.Field[string]) bool { return other.Value == name.Value }) {
			return field.ErrorList{field.Invalid(name.Path, fmt.Sprintf("%.60s", name.Value),
				"this is not one of Skipper's own predicates and filters: correct it or, if your Skipper has it, run the controller with --skipper-allow-name")}
		}
	}
	return nil
}
