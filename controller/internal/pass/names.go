package pass

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

// unknownNames are the spec's predicates and filters that neither Skipper comes with nor the operator has allowed.
func (p Pass) unknownNames(r routers) (names []k8s.Field[string]) {
	for _, router := range r.wanted {
		if router, ok := router.(skipperRouter); ok {
			names = append(names, router.Unfamiliar()...)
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

// holdNewNames keeps an unknown name off a route that serves, since a Skipper without it would drop that route.
// A name that the route has already stays, and a first route has nothing to lose.
func (p Pass) holdNewNames(s *snapshot.Snapshot, r routers, store k8s.Store) error {
	names := p.unknownNames(r)
	if len(names) == 0 {
		return nil
	}
	liveIngress, ingressErr := ingress.FromStore(store, p.Options.Ingress(s.Rollout))
	liveGroup, groupErr := routegroup.FromStore(store, p.Options.RouteGroup(s.Rollout))
	if err := errors.Join(ingressErr, groupErr); errors.Is(err, k8s.ErrRead) {
		return err
	}
	var live []k8s.Field[string]
	if liveIngress != nil {
		live = liveIngress.Unfamiliar()
	}
	if liveGroup != nil {
		live = append(live, liveGroup.Unfamiliar()...)
	}
	for _, name := range names {
		isLive := slices.ContainsFunc(live, func(other k8s.Field[string]) bool { return other.Value == name.Value })
		if !isLive && (liveIngress != nil || liveGroup != nil) {
			s.Problems = append(s.Problems, field.Invalid(name.Path, fmt.Sprintf("%.60s", name.Value),
				"this is not one of Skipper's own predicates and filters: correct it or, if your Skipper has it, run the controller with --skipper-allow-name"))
			break
		}
	}
	return nil
}
