package traffic

import (
	"fmt"
	"slices"
)

// Plan is how one Rollout's requests are to be routed. The same moves always give an equal Plan.
type Plan struct {
	Namespace string
	// Name is the Rollout's name: any DNS subdomain, up to 253 characters.
	Name string
	// Seed is constant for a Rollout and cannot be guessed from outside the cluster.
	Seed string

	// Backends are the revisions with weight, oldest first. The weights are positive and sum to Full.
	Backends []Backend
	// Routes are the header and mirror routes, highest precedence first.
	Routes []ManagedRoute
	// Hosts reach single revisions, whatever their weight.
	Hosts []RevisionHost
	// Stickiness, if set, keeps a client on its backend.
	Stickiness *Stickiness
	// Retry is nil unless Skipper is to answer some failed reads from stable.
	Retry *Retry
	// Protocols says, by Service, how Skipper is to speak to each revision. All but those of Hosts have the same.
	// For a Service that it lacks, the route's own settings say.
	Protocols map[string]string

	// Stable and Canary are set for routers that split between two fixed names (Services, or Istio
	// subsets). They say which revision each name is to select and how much it gets, possibly 0.
	// An entry of Backends under any other name is an additional destination.
	Stable, Canary Backend
	// Last says that the revisions are about to go, so the fixed names are to select any pod again.
	Last bool
}

// Backend is a revision, reached through a Service.
type Backend struct {
	Service string
	// Hash is the revision's rollouts-pod-template-hash. It is empty while a fixed name selects none.
	Hash   string
	Weight Weight
}

// Retry has stable answer a GET or HEAD to which another revision has answered with a 5xx. It names Services.
type Retry struct {
	// Stable is one of the plan's Backends.
	Stable string
	// From are those whose errors it makes good, at least one. Each has weight or a header route.
	From []string
}

// Covers reports whether a Service's failed reads are retried.
func (r *Retry) Covers(service string) bool { return slices.Contains(r.From, service) }

// ManagedRoute sends some requests, or copies of them, to one revision. One of Header and Mirror is set.
type ManagedRoute struct {
	Header *HeaderRoute
	Mirror *MirrorRoute
	// To has ready pods. Its Weight is not used.
	To Backend
}

// Name returns the name that the step gave the route.
func (r ManagedRoute) Name() string {
	if r.Header != nil {
		return r.Header.Name
	}
	return r.Mirror.Name
}

// RevisionHost sends all requests for some hosts to one revision.
type RevisionHost struct {
	Hosts []string
	To    Backend
}

// CheckRoutes refuses a managed route of no known kind. A router calls it before it writes, and may then
// take a route that is not a header route for a mirror.
func (p Plan) CheckRoutes() error {
	for i, route := range p.Routes {
		if (route.Header == nil) == (route.Mirror == nil) {
			return fmt.Errorf("managed route %d is of no known kind: it must be either a header route or a mirror route", i)
		}
	}
	return nil
}

// Split returns the plan's weights by Service.
func (p Plan) Split() Split {
	split := make(Split, len(p.Backends))
	for _, backend := range p.Backends {
		split[backend.Service] = backend.Weight
	}
	return split
}
