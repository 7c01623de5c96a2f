package ingress

import (
	"context"
	"slices"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Retried reads have Ingresses of their own, and none of their routes is in the main one. Skipper's
// -enable-kubernetes-east-west gives each Ingress another host, on which an entry would not find the inner routes.
//
// Skipper lists all Ingresses in one request, and routes a request by one table from start to end. So the order of
// the writes is enough to keep an entry from ever standing without what it relies on.

// noRedirect is a raw route that takes no request. Its text keeps Skipper from redirecting plain HTTP on its Ingress.
const noRedirect = `ballast_no_redirect: False() && Header("X-Forwarded-Proto", "http") -> <shunt>`

// underReads returns what reads relies on: the inner routes, and the route for the rest of the reads. That one has copies of the
// user's raw routes, since the main Ingress lifts those over the reads only after these have come, and until before they go.
func (g *generator) underReads() []generated {
	if !g.routes.Retries() {
		return nil
	}
	under := []generated{g.ingress(owned.ExtraName(g.plan.Name, layout.RoleRest), g.spec.Hosts, g.routes.Rest(mainRule), g.routes.Sinks(mainRule)...)}
	for _, group := range g.routes.Inner() {
		inner := g.extra(group[0], group[1:]...)
		// A path that is a regular expression leaves Skipper's 404 route for the host as it is, there or not.
		for i, host := range g.spec.Hosts {
			inner.object.Spec.Rules[i] = rule(host, byPathMode(group[0].Name), g.spec.BackendPort, group[0].Backends...)
		}
		inner.object.Annotations[pathModeKey] = defaultPathMode
		delete(inner.object.Annotations, ratelimitKey)
		under = append(under, withoutRedirect(inner))
	}
	return under
}

// reads returns the Ingresses that take reads for other revisions than stable.
func (g *generator) reads() (reads []generated) {
	if !g.routes.Retries() {
		return nil
	}
	for _, group := range g.routes.Reads(mainRule) {
		raw := g.routes.Sinks(mainRule)
		for _, entry := range group[1:] {
			raw = append(raw, g.alsoForPlainHTTP(entry)...)
		}
		read := g.extra(group[0], raw...)
		if g.handlesPlainHTTP() {
			read = withoutRedirect(read)
		}
		reads = append(reads, read)
	}
	return reads
}

func withoutRedirect(ingress generated) generated {
	routes := ingress.object.Annotations[routesKey]
	if routes != "" {
		routes += ";\n"
	}
	ingress.object.Annotations[routesKey] = routes + noRedirect
	return ingress
}

// removalRound puts the Ingresses for reads after the routes that they cover, and before those that they rely on.
func (r *Router) removalRound(object k8s.Object) int {
	has := func(role layout.Role) bool { return owned.HasRole(object, r.options.Name, role) }
	switch {
	case has(layout.RoleRead):
		return 1
	case has(layout.RoleRest) || has(layout.RoleServe) || has(layout.RoleRetry):
		return 2
	}
	return 0
}

// deleteInOrder stops after a round in which a deletion has failed.
func (r *Router) deleteInOrder(ctx context.Context, existing owned.Objects, objects []k8s.Object) error {
	for round := range 3 {
		due := slices.DeleteFunc(slices.Clone(objects), func(object k8s.Object) bool { return r.removalRound(object) != round })
		if err := existing.Delete(ctx, due...); err != nil {
			return err
		}
	}
	return nil
}
