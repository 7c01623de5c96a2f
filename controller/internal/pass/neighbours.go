package pass

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// takenHost finds another Rollout that has the very same route, between which and this one Skipper would choose anew at
// every poll. The one that serves it already keeps it. If both or neither do, the older one does.
func (p Pass) takenHost(s *snapshot.Snapshot, r routers, store k8s.Store) (*field.Error, error) {
	var served []string
	for _, router := range r.serving() {
		served = append(served, router.Hosts()...)
	}
	p.Background.Serves(served)
	for _, other := range p.Background.Neighbours(spec.Hosts(&s.Rollout.Spec)) {
		theirs, err := p.neighboursClaims(other)
		if err != nil {
			return nil, err
		}
		own := claimsOf(r.kinds, store)
		older := cmp.Or(other.CreationTimestamp.Compare(s.Rollout.CreationTimestamp.Time),
			cmp.Compare(other.Namespace, s.Rollout.Namespace), cmp.Compare(other.Name, s.Rollout.Name)) < 0
		if lost, ok := own.lostTo(theirs, older); ok {
			return field.Invalid(lost.Path.Child("hosts"), lost.Value.Host,
				fmt.Sprintf("the Rollout %s/%s has the same route: give one of them another host, path or class, or delete it", other.Namespace, other.Name)), nil
		}
	}
	return nil, nil
}

// claims are the requests that a Rollout's spec asks for, and those that its routes take now.
type claims struct {
	wanted []k8s.Field[skipper.Claim]
	live   []skipper.Claim
}

func (c claims) lostTo(other claims, otherIsOlder bool) (lost k8s.Field[skipper.Claim], ok bool) {
	for _, claim := range c.wanted {
		theyWant := slices.ContainsFunc(other.wanted, func(theirs k8s.Field[skipper.Claim]) bool { return claim.Value.Collides(theirs.Value) })
		theyServe, weServe := slices.ContainsFunc(other.live, claim.Value.Collides), slices.Contains(c.live, claim.Value)
		if (theyServe && !weServe) || (theyWant && theyServe == weServe && otherIsOlder) {
			return claim, true
		}
	}
	return lost, false
}

func claimsOf(kinds []routeKind, store k8s.Store) (c claims) {
	for _, k := range kinds {
		if k.wanted != nil {
			for _, claim := range k.wanted.Claims(store) {
				c.wanted = append(c.wanted, k8s.Field[skipper.Claim]{Value: claim, Path: k.path})
			}
		}
		if isReadable(k.live) {
			c.live = append(c.live, k.live.Claims(store)...)
		}
	}
	return c
}

func (p Pass) neighboursClaims(other *v1alpha1.Rollout) (_ claims, err error) {
	kinds, store := p.skipperKinds(other), neighbourStore{cluster: p.Cluster, rollout: other}
	for i, k := range kinds {
		if kinds[i].live, err = k.blank.Live(store); errors.Is(err, k8s.ErrRead) {
			return claims{}, err
		}
	}
	return claimsOf(kinds, store), nil
}

// neighbourStore reads another Rollout's children, and can do nothing else.
type neighbourStore struct {
	k8s.Store
	cluster Cluster
	rollout *v1alpha1.Rollout
}

func (n neighbourStore) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	objects, err := n.cluster.LabelledIfAny(kind, n.rollout)
	return snapshot.Children(n.rollout, objects), err
}
