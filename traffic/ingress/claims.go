package ingress

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// At implements skipper.Router.
func (r *Router) At(places rank.Places) skipper.Router {
	return &Router{spec: r.spec, options: r.options, places: places}
}

// Standing implements skipper.Router.
func (r *Router) Standing(store k8s.Store) (reach traffic.Reach, _ rank.Places) {
	existing, _ := owned.List(store, Kind) // Live has reported what cannot be read
	for _, object := range existing.All {
		switch {
		case object.GetName() == r.options.Main:
			reach.Backends = len(slices.Compact(slices.Sorted(slices.Values(servicesOf(object)))))
		case owned.HasRole(object, r.options.Name, layout.RoleHeader):
			reach.Headers++
		case isPin(r.options.Name, object):
			reach.Sticky = true
		case owned.HasRole(object, r.options.Name, layout.RoleRest):
			reach.Retries = true
		}
	}
	return reach, owned.PlacesOf(existing.Get(r.options.Main))
}

// Claims implements skipper.Router.
func (r *Router) Claims(store k8s.Store, reach traffic.Reach, defaultClass string) []rank.Claim {
	g, err := r.newGenerator(traffic.Plan{Backends: make([]traffic.Backend, 1)})
	if err != nil || len(r.spec.Hosts) == 0 {
		return nil // Validate reports it
	}
	existing, _ := owned.List(store, Kind)
	main, exists := existing.Get(r.options.Main).(*networkingv1.Ingress)
	if exists {
		defaultClass = ""
	}
	class := cmp.Or(ptr.Deref(cmp.Or(r.spec.IngressClassName, admittedClass(main, g.annotations)), g.annotations[classKey]), defaultClass)
	var claims []rank.Claim
	paths := r.paths()
	for i, path := range paths {
		for _, claim := range claimsOf(r.spec.Hosts, class, path, g.annotations, g.pathMode) {
			if claim.Rule >= 0 {
				claim.Rest, claim.Top = layout.Height(g.source, claim.Rule, reach.AtRest()), layout.Height(g.source, claim.Rule, reach)
				claim.SharesRule = len(paths) > 1
			} else if i > 0 || !allRegexps(paths, g.pathMode) {
				continue // there is one 404 route at most
			}
			claims = append(claims, claim)
		}
	}
	return claims
}

// Describe reads anyone's Ingress as Skippers with some -kubernetes-path-mode do. Its defaultBackend is left out, which ranks below every other route.
func Describe(object k8s.Object, mode string) *rank.Object {
	ingress, described := object.(*networkingv1.Ingress), owned.Describe(Kind, object)
	described.Hosts = hostsOf(ingress)
	class := cmp.Or(ptr.Deref(ingress.Spec.IngressClassName, ""), ingress.Annotations[classKey])
	if isTooLarge(ingress) {
		hosts := described.Hosts
		if slices.ContainsFunc(ingress.Spec.Rules, func(rule networkingv1.IngressRule) bool { return rule.Host == "" }) {
			hosts = nil
		}
		described.Claims = []rank.Claim{rank.Unknown(hosts, class)}
		return described
	}
	for i, rule := range ingress.Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		var hosts []string
		if rule.Host != "" {
			hosts = []string{rule.Host}
		}
		backends := map[string]int{}
		for _, path := range rule.HTTP.Paths {
			backends[path.Path]++
		}
		for j, path := range rule.HTTP.Paths {
			if slices.ContainsFunc(rule.HTTP.Paths[:j], func(p networkingv1.HTTPIngressPath) bool {
				return p.Path == path.Path && ptr.Equal(p.PathType, path.PathType)
			}) {
				continue
			}
			for _, claim := range claimsOf(hosts, class, path, ingress.Annotations, pathMode(ingress.Annotations, mode)) {
				if claim.Rule == mainRule {
					claim.Field, claim.Rest, claim.Top = fmt.Sprintf("spec.rules[%d].http.paths[%d]", i, j), backends[path.Path]-1, backends[path.Path]-1
				}
				described.Claims = append(described.Claims, claim)
			}
		}
	}
	return described
}

// isTooLarge picks an Ingress whose annotations, which count once for each path, would fill the controller's memory.
func isTooLarge(ingress *networkingv1.Ingress) bool {
	const maxBytes, bytesPerRoute = 2 << 20, 400
	paths := 0
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			paths += len(rule.HTTP.Paths)
		}
	}
	predicates, routes := ingress.Annotations[predicateKey], ingress.Annotations[routesKey]
	return paths > 1 && paths*(len(predicates)+len(routes)+bytesPerRoute*strings.Count(routes, ";")) > maxBytes
}

func hostsOf(ingress *networkingv1.Ingress) (hosts []string) {
	for _, rule := range ingress.Spec.Rules {
		if rule.Host != "" && !slices.Contains(hosts, rule.Host) {
			hosts = append(hosts, rule.Host)
		}
	}
	return hosts
}

// claimsOf returns the routes that Skipper makes of one path of an Ingress. It drops an Ingress that does not parse.
func claimsOf(hosts []string, class string, path networkingv1.HTTPIngressPath, annotations map[string]string, mode string) (claims []rank.Claim) {
	predicates, predicatesErr := eskip.ParsePredicates(annotations[predicateKey])
	raw, routesErr := parseRoutes(annotations[routesKey])
	if predicatesErr != nil || routesErr != nil {
		return nil
	}
	ofPath, byRegexp := pathPredicate(path, mode), isRegexp(path, mode)

	own := ofPath
	if mode == pathPrefixMode && slices.ContainsFunc(predicates, layout.IsPathTree) {
		own = nil
	}
	if claim, ok := rank.New(hosts, class, slices.Concat(own, predicates)); ok {
		claim.OfIngress, claim.PlainHTTP = true, annotations[redirectKey] == "false"
		claims = append(claims, claim)
	}
	if len(hosts) == 0 {
		return claims // Skipper gives its raw routes a host that no request has
	}
	for i, route := range raw {
		kept := slices.DeleteFunc(route.Predicates, func(p *eskip.Predicate) bool { return p.Name == "Host" || p.Name == "PathRegexp" && byRegexp })
		if claim, ok := rank.New(hosts, class, slices.Concat(ofPath, kept)); ok {
			claim.OfIngress, claim.Shunt = true, route.BackendType == eskip.ShuntBackend
			claim.Rule, claim.Field = mainRule+1+i, fmt.Sprintf("route %d in %s", i+1, routesKey)
			claims = append(claims, claim)
		}
	}
	if byRegexp && ofPath[0].Args[0] != "^/" {
		claims = append(claims, rank.NotFound(hosts, class, true))
	}
	return claims
}
