package skipper

import (
	"context"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
)

// Router is what the routers for Ingresses and for RouteGroups can do beyond any other.
type Router interface {
	traffic.Router
	// Verify returns nil if a Skipper serves exactly plan. Otherwise the error says what it shows, and
	// wraps ErrNoEndpoints if all that it lacks is a revision's pods.
	Verify(table *Table, plan traffic.Plan) error
	// Series says which revision each route of a plan leads to, by its id. A plan that cannot be written has none.
	Series(plan traffic.Plan) []Series
	// ValidateSize refuses valid settings, which stand at path, if their objects for a plan would be too large to store.
	ValidateSize(path *field.Path, plan traffic.Plan) field.ErrorList
	// Remove deletes the Rollout's objects of this kind.
	Remove(context.Context, k8s.Store) error

	// Live returns the router that made the Rollout's objects of this kind, which may be this one, or nil if it has none.
	// It needs no settings, and neither does WriteTrials.
	Live(k8s.Store) (Router, error)
	// Changes lists the fields by which Skipper could refuse this router's routes though it serves those of live, which is of the same kind.
	Changes(live Router) []*field.Path
	// Unfamiliar lists the user's predicates and filters that Skipper does not come with.
	Unfamiliar() []k8s.Field[string]
	// Claims says which requests the routes fit, and how they rank within a reach. It reads the store for a class that
	// admission has added. defaultClass is the one that it would add to a first Ingress.
	Claims(store k8s.Store, reach traffic.Reach, defaultClass string) []rank.Claim
	// Standing returns how far the Rollout's objects reach now, and the places that they have. It needs no settings.
	Standing(k8s.Store) (traffic.Reach, rank.Places)
	// At returns a router that writes its routes at other places.
	At(rank.Places) Router
	// Hosts, Port and Protocol are as the settings have them.
	Hosts() []string
	Port() intstr.IntOrString
	Protocol() string

	// Probe asks whether Skipper has endpoints for a Service.
	Probe(site Site, service k8s.Object) Trial
	// Twin asks whether Skipper accepts these settings, with endpoints for each Service. live may be nil.
	Twin(site Site, services []k8s.Object, live Router) Trial
	// WriteTrials makes these the Rollout's only trial objects of this kind, in their order.
	WriteTrials(ctx context.Context, store k8s.Store, objects []k8s.Object) error
}
