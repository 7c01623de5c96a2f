package traffic

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Router carries out Plans for one Rollout. It is built anew from the spec on every pass.
type Router interface {
	// Validate checks the router's own settings, which stand at path, and refuses needs that it cannot meet.
	Validate(path *field.Path, needs Needs) field.ErrorList
	// Read returns what the route objects say now.
	Read(store k8s.Store) (Observed, error)
	// Write makes the route objects say plan. It makes no request if they already do.
	Write(ctx context.Context, store k8s.Store, plan Plan) error
}

// Verifier is a Router that says itself whether a plan is in effect. For Skipper, the controller asks each proxy instead.
type Verifier interface {
	// Verified follows a Write of plan. An answer from before notBefore does not count.
	Verified(ctx context.Context, store k8s.Store, plan Plan, notBefore time.Time) (bool, error)
}

// Needs lists what a Rollout will ask of its router, each with the field that asks.
type Needs struct {
	Headers []k8s.Field[HeaderRoute]
	Mirrors []k8s.Field[MirrorRoute]
	Weights []k8s.Field[Weight]
	// Experiments has, for each such step, the weights of the templates that get any. Each is one more destination.
	Experiments [][]*field.Path
	// Stickiness and PingPong are nil unless they are needed.
	Stickiness, PingPong *field.Path
}

// Quirks are what a router needs of the pods and Services behind it. One that has any returns them from a method Quirks.
type Quirks struct {
	// NeedsStablePod says that it fails all requests while the stable name has no ready pod, even with no weight there.
	NeedsStablePod bool
	// SlowEndpoints says that it may take the whole scale-down delay to reach the pods that a name has come to select.
	SlowEndpoints bool
}

// Reach bounds the plans of a Rollout, and so how high its routes can rank.
type Reach struct {
	// Backends is how many revisions have weight at once, and Headers how many header routes there are.
	Backends, Headers int
	Sticky, Retries   bool
}

// AtRest is the reach without a release.
func (r Reach) AtRest() Reach { return Reach{Backends: 1, Sticky: r.Sticky} }

// Or is the reach of the plans of either.
func (r Reach) Or(other Reach) Reach {
	return Reach{max(r.Backends, other.Backends), max(r.Headers, other.Headers), r.Sticky || other.Sticky, r.Retries || other.Retries}
}

// Observed is what a router's objects say.
type Observed struct {
	// Split is the weights by Service or subset. It is nil if the object is missing or holds no
	// readable weights, and for a router that cannot be read back.
	Split Split
	// Subsets maps each fixed name to the hash that it selects, for a router that selects revisions
	// itself instead of through Services. It is nil otherwise.
	Subsets map[string]string
	// Services are all that Skipper's objects lead to, by any route.
	Services []string
	// Hosts are the revisions' own, by Service.
	Hosts map[string][]string
	// Fault says why the router fails some of the requests that the objects would send anywhere new.
	Fault string
	// Protocol is the value of Skipper's ProtocolAnnotation, if the object has one.
	Protocol string
}

// AddHosts notes the hosts of a Service's revision.
func (o *Observed) AddHosts(service string, hosts []string) {
	if o.Hosts == nil {
		o.Hosts = map[string][]string{}
	}
	o.Hosts[service] = hosts
}
