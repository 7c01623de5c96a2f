// Package layout turns a Plan and the user's own routes into Skipper routes. The Ingress and
// RouteGroup routers only decide which object holds which of them.
package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// Source is what the spec says about routes.
type Source struct {
	// Kind is the kind of the route objects.
	Kind string
	// Spec is the router's settings as text. Any change to it changes every fingerprint.
	Spec  string
	Rules []Rule
	// CatchAll says that Skipper adds a 404 route for each host unless a route tests the host alone.
	CatchAll bool
	// Places put rules above the routes of neighbours.
	Places rank.Places
}

// Rule is one of the user's routes.
type Rule struct {
	Predicates []*eskip.Predicate
	Filters    []*eskip.Filter
	// Implied are the predicates that Skipper derives from fields, such as the path.
	Implied []*eskip.Predicate
	// ImpliedFilters are those that Skipper runs before Filters, but only on a route to a Service.
	ImpliedFilters []*eskip.Filter
	// Split says that the rule leads to the revisions, not to a backend of the user's.
	Split bool
}

// Role is why a route exists.
type Role string

// The roles.
const (
	RoleSplit  Role = "split"  // divides requests by weight
	RoleAssign Role = "assign" // gives a new client a revision and its cookie
	RolePin    Role = "pin"    // serves the clients that have a revision's cookie
	RoleHeader Role = "header"
	RoleMirror Role = "mirror"
	RoleSink   Role = "sink" // discards the copies that no mirror takes
	RoleHost   Role = "host"
	RoleTrial  Role = "trial" // takes no request

	// These are for reads, while some are retried. retry.go describes them.
	RoleRest  Role = "rest"
	RoleRead  Role = "read"
	RoleEntry Role = "entry"
	RoleTry   Role = "try"
	RoleAsk   Role = "ask"
	RoleServe Role = "serve"
	RoleRetry Role = "retry"
)

// IsShunt reports whether a role's routes have the backend <shunt>.
func (r Role) IsShunt() bool { return r == RoleSink || r == RoleEntry || r == RoleTry }

// Route is a variant of a Rule. Skipper makes one route of it for each backend.
type Route struct {
	Role Role
	// Name tells it from the rule's other routes of that role: a Service, or a managed route's name.
	Name string
	// Alternative counts the matches of a mirror route.
	Alternative int
	Predicates  []*eskip.Predicate
	// Filters end with the Marker.
	Filters []*eskip.Filter
	// Backends is empty for a sink. A route that only hands requests on has the revision that they are for.
	Backends []traffic.Backend
	// Failed is the Service whose errors a retry route answers for.
	Failed string
	// ByHeader says that a route for reads gets them by a header route, and not by chance.
	ByHeader    bool
	Fingerprint string
}

// Layout makes the routes for one plan. Its methods take the index of a rule.
type Layout struct {
	source Source
	plan   traffic.Plan
	// host is set in the layout of a revision's hosts.
	host             string
	headers, mirrors []traffic.ManagedRoute
}

// New returns the layout of the Rollout's own hosts.
func New(source Source, plan traffic.Plan) *Layout {
	l := &Layout{source: source, plan: plan}
	for _, route := range plan.Routes {
		if route.Header != nil && len(route.Header.Match) > 0 {
			l.headers = append(l.headers, route)
		} else if route.Mirror != nil && len(route.Mirror.Match) > 0 {
			l.mirrors = append(l.mirrors, route)
		}
	}
	return l
}

// ForHost returns the layout of a revision's hosts: the user's rules, all leading to that revision.
func (l *Layout) ForHost(host traffic.RevisionHost) *Layout {
	plan := traffic.Plan{Namespace: l.plan.Namespace, Name: l.plan.Name, Backends: only(host.To.Service)}
	source := l.source
	source.Places = nil
	return &Layout{source: source, plan: plan, host: strings.Join(host.Hosts, ", ")}
}

// Split returns the rule itself, divided between the plan's backends.
func (l *Layout) Split(rule int) Route {
	route := Route{
		Role:       RoleSplit,
		Predicates: l.narrowed(rule, 0),
		Filters:    l.liveFilters(rule),
		Backends:   l.plan.Backends,
	}
	if l.host != "" {
		route.Role, route.Name = RoleHost, l.host
	}
	return l.marked(route)
}

// Headers returns the rule's header routes. What they take is not mirrored.
func (l *Layout) Headers(rule int) []Route {
	routes := l.headerRoutes(rule)
	for i, route := range routes {
		routes[i] = l.marked(route)
	}
	return routes
}

func (l *Layout) headerRoutes(rule int) []Route {
	var routes []Route
	for i, managed := range l.headers {
		predicates := l.narrowed(rule, firstHeaderTier+len(l.headers)-1-i)
		for _, match := range managed.Header.Match {
			predicates = withHeader(predicates, match.HeaderName, match.HeaderValue)
		}
		routes = append(routes, Route{
			Role:       RoleHeader,
			Name:       managed.Name(),
			Predicates: predicates,
			Filters:    l.source.Rules[rule].Filters,
			Backends:   only(managed.To.Service),
		})
	}
	return routes
}

func only(service string) []traffic.Backend {
	return []traffic.Backend{{Service: service, Weight: traffic.Full}}
}

// Predicate builds a predicate. Numbers must be float64, as the parser would give them.
func Predicate(name string, args ...any) *eskip.Predicate {
	return &eskip.Predicate{Name: name, Args: args}
}

func filter(name string, args ...any) *eskip.Filter {
	return &eskip.Filter{Name: name, Args: args}
}

// Print returns each predicate or filter in eskip.
func Print[T interface{ String() string }](terms []T) []string {
	var texts []string
	for _, term := range terms {
		texts = append(texts, term.String())
	}
	return texts
}

// Digest returns 32 hexadecimal digits that stand for the parts and do not reveal them.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Symbol returns text as it appears in a route's id.
func Symbol(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
}

func without[T any](terms []T, unwanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(terms), unwanted)
}
