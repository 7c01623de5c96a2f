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
func (p Pass) takenHost(s *snapshot.Snapshot, r routers) (*field.Error, error) {
	for _, other := range p.Background.Neighbours(spec.Hosts(&s.Rollout.Spec)) {
		wanted, live, err := p.claimsOf(other)
		if err != nil {
			return nil, err
		}
		older := cmp.Or(other.CreationTimestamp.Compare(s.Rollout.CreationTimestamp.Time),
			cmp.Compare(other.Namespace, s.Rollout.Namespace), cmp.Compare(other.Name, s.Rollout.Name)) < 0
		var own []skipper.Claim
		for _, router := range r.serving() {
			own = append(own, router.Claims()...)
		}
		for _, k := range r.kinds {
			if k.wanted == nil {
				continue
			}
			for _, claim := range k.wanted.Claims() {
				theyServe, weServe := slices.ContainsFunc(live, claim.Collides), slices.Contains(own, claim)
				if slices.ContainsFunc(wanted, claim.Collides) && ((theyServe && !weServe) || (theyServe == weServe && older)) {
					return field.Invalid(k.path.Child("hosts"), claim.Host,
						fmt.Sprintf("the Rollout %s/%s has the same route: give one of them another host or path, or delete it", other.Namespace, other.Name)), nil
				}
			}
		}
	}
	return nil, nil
}

func (p Pass) claimsOf(other *v1alpha1.Rollout) (wanted, live []skipper.Claim, err error) {
	for _, k := range p.skipperKinds(other) {
		if k.wanted != nil {
			wanted = append(wanted, k.wanted.Claims()...)
		}
		router, err := k.blank.Live(neighbourStore{cluster: p.Cluster, rollout: other})
		if errors.Is(err, k8s.ErrRead) {
			return nil, nil, err
		}
		if router != nil {
			live = append(live, router.Claims()...)
		}
	}
	return wanted, live, nil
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
