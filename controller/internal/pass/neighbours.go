package pass

import (
	"cmp"
	"errors"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// resident is a Rollout with routes on some hosts.
type resident struct {
	*v1alpha1.Rollout
	kinds []routeKind
}

// hosts are those that it names, and those that it still serves.
func (r resident) hosts() []string {
	hosts := spec.Hosts(&r.Spec)
	for _, router := range (routers{kinds: r.kinds}).serving() {
		hosts = append(hosts, router.Hosts()...)
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

func partyOf(rollout *v1alpha1.Rollout) rank.Party {
	return rank.Party{Kind: kinds.Rollout.Name, Namespace: rollout.Namespace, Name: rollout.Name, Created: rollout.CreationTimestamp.Time}
}

func belongsTo(object *rank.Object, rollout *v1alpha1.Rollout) bool {
	return object.Namespace == rollout.Namespace && object.Rollout == names.LabelValue(rollout.Name) && skipper.IsRouteName(rollout.Name, object.Name)
}

// obstacle is why the spec's routes may not be written. It is zero if they may.
type obstacle struct {
	// lasting is also a problem of the spec. awaited is a neighbour's move.
	lasting bool
	awaited string
}

// collectNeighbours places the Rollout's routes among the others on its hosts, and finds what they would take from those (P13).
func (p Pass) collectNeighbours(s *snapshot.Snapshot, r routers) (in obstacle, err error) {
	own := resident{s.Rollout, r.kinds}
	if s.OnTrial() {
		own.Rollout = s.Applied() // it has the same route, and the steps that are waiting
	}
	hosts, candidates := own.hosts(), p.hostCandidates(s)
	p.Background.Serves(slices.Concat(hosts, candidates))
	if len(hosts) == 0 {
		return in, nil
	}
	if err := p.collectFreeHosts(s, hosts, candidates); err != nil {
		return in, err
	}
	others, objects, err := p.findNeighbours(own, hosts)
	if err != nil || len(others)+len(objects) == 0 {
		return in, err
	}
	listed, err := p.Cluster.IngressClasses()
	if err != nil {
		return in, err
	}
	classes := ingress.Classes(k8s.Typed[*networkingv1.IngressClass](listed))

	ranked, routesOf := p.ranked(own, classes)
	var neighbours []*rank.Rollout
	for _, other := range others {
		neighbour, _ := p.ranked(other, classes)
		neighbours = append(neighbours, neighbour)
	}
	verdicts := rank.Judge(ranked, neighbours, slices.DeleteFunc(objects, func(object *rank.Object) bool { return isForeign(object, classes, ranked) }))
	for i := range r.kinds {
		wanted := verdicts[routesOf[i].wanted]
		r.kinds[i].place(wanted.Places, verdicts[routesOf[i].live].Places)
		problem := func(harm rank.Harm) *field.Error {
			if conflict, found := wanted.Conflicts[harm]; found {
				return field.Invalid(r.kinds[i].path.Child("hosts"), conflict.Host, conflict.Message)
			}
			return nil
		}
		if atRest := problem(rank.AtRest); atRest != nil && !in.lasting {
			s.Problems, in.lasting = append(s.Problems, atRest), true
		}
		in.awaited = cmp.Or(in.awaited, wanted.Conflicts[rank.UntilMoved].Message)
		s.Route.HarmsAtAStep, s.Route.Outranked = cmp.Or(s.Route.HarmsAtAStep, problem(rank.AtAStep)), cmp.Or(s.Route.Outranked, wanted.Caution)
	}
	if in.lasting {
		s.Route.HarmsAtAStep, s.Route.Outranked = nil, "" // one remedy at a time
	}
	return in, nil
}

// findNeighbours goes on to the other hosts of the Rollouts that it finds, since what is there decides where those stand.
// The objects are those that none of the Rollouts places.
func (p Pass) findNeighbours(own resident, hosts []string) (others []resident, objects []*rank.Object, err error) {
	for unseen := hosts; len(unseen) > 0; {
		found := p.Background.Neighbours(unseen)
		unseen = nil
		for _, rollout := range found {
			if slices.ContainsFunc(others, func(other resident) bool { return other.UID == rollout.UID }) {
				continue
			}
			other := resident{Rollout: rollout}
			if other.kinds, err = p.skipperKinds(rollout, neighbourStore{optionalKinds{p.store(rollout)}}); err != nil {
				return nil, nil, err
			}
			for i, k := range other.kinds {
				if other.kinds[i].live, err = k.blank.Live(optionalKinds{p.store(rollout)}); errors.Is(err, k8s.ErrRead) {
					return nil, nil, err
				}
			}
			others = append(others, other)
			for _, host := range other.hosts() {
				if !slices.Contains(hosts, host) {
					hosts, unseen = append(hosts, host), append(unseen, host)
				}
			}
		}
	}
	objects, _, err = p.Cluster.RoutesOn(hosts, isEdited(own.Rollout))
	return others, slices.DeleteFunc(objects, func(object *rank.Object) bool {
		return belongsTo(object, own.Rollout) || !object.OfRevision && slices.ContainsFunc(others, func(other resident) bool {
			return belongsTo(object, other.Rollout) && len(routers{kinds: other.kinds}.serving()) > 0
		})
	}), err
}

// neighbourStore finds nothing by name, since a pass reads those only in its own namespace.
type neighbourStore struct{ optionalKinds }

func (neighbourStore) Named(*k8s.Kind, string) (k8s.Object, error) { return nil, nil }

// isEdited is the time to look for a CRD that was missing: no event tells of a new one, and an idle controller asks nothing.
func isEdited(rollout *v1alpha1.Rollout) bool {
	return rollout.Status.ObservedGeneration != rollout.Generation
}

// isForeign picks an Ingress that no Skipper serves, as far as can be told.
func isForeign(object *rank.Object, classes ingress.Classes, own *rank.Rollout) bool {
	if object.Kind != ingress.Kind.Name || object.Rollout != "" || len(object.Claims) == 0 {
		return false
	}
	class := object.Claims[0].Class
	return classes.IsForeign(class) && !slices.ContainsFunc(own.Routes, func(routes *rank.Routes) bool {
		return len(routes.Claims) > 0 && routes.Claims[0].Class == class
	})
}

// rankedKind is a routeKind's routers as rank has them. Either may be nil.
type rankedKind struct{ wanted, live *rank.Routes }

func (p Pass) ranked(r resident, classes ingress.Classes) (*rank.Rollout, []rankedKind) {
	store, reach := optionalKinds{p.store(r.Rollout)}, spec.Reach(r.Rollout)
	rollout, byKind := &rank.Rollout{Party: partyOf(r.Rollout)}, make([]rankedKind, len(r.kinds))
	for i, k := range r.kinds {
		now, places := k.blank.Standing(store)
		releasing := now.Or(reach.AtRest()) != reach.AtRest()
		if isReadable(k.live) {
			byKind[i].live = &rank.Routes{Live: true, Claims: k.live.Claims(store, reach.Or(now), classes.Default()), Places: places, Releasing: releasing}
			rollout.Routes = append(rollout.Routes, byKind[i].live)
		}
		if k.wanted == nil || r.DeletionTimestamp != nil {
			continue
		}
		if !isReadable(k.live) || len(k.wanted.Changes(k.live)) > 0 {
			places = nil // they are those of other routes
		}
		byKind[i].wanted = &rank.Routes{Claims: k.wanted.Claims(store, reach, classes.Default()), Places: places, Releasing: releasing}
		rollout.Routes = append(rollout.Routes, byKind[i].wanted)
	}
	return rollout, byKind
}

func (k *routeKind) place(wanted, live rank.Places) {
	unchanged := k.live == k.wanted
	if isReadable(k.live) {
		k.live = k.live.At(live)
	}
	if unchanged {
		k.wanted = k.live
	} else if k.wanted != nil {
		k.wanted = k.wanted.At(wanted)
	}
}
