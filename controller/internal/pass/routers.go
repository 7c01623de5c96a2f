package pass

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/nginx"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// routers are those that the spec asks for, and those that made the objects which there are.
type routers struct {
	wanted []k8s.Field[traffic.Router]
	// kinds has an entry for each of Skipper's kinds, whether or not the spec has it.
	kinds []routeKind
	// canaries are the Ingresses that were written for nginx, once the spec no longer has that router.
	canaries []k8s.Object
}

// routeKind is the Ingresses, or the RouteGroups.
type routeKind struct {
	kind *k8s.Kind
	path *field.Path
	name string // the Rollout's
	// blank has no settings. wanted is nil if the spec lacks this kind, and live if the Rollout has no such object.
	blank, wanted, live skipper.Router
	// changed says that wanted may replace live only after a trial.
	changed bool
	// objects are the Rollout's, trials included. They are collected only where there are Skippers to ask.
	objects []k8s.Object
}

// skipperKinds returns a Rollout's, without what is live.
func (p Pass) skipperKinds(rollout *v1alpha1.Rollout, store k8s.Store) ([]routeKind, error) {
	groupOptions, ingressOptions := p.Options.RouteGroup(rollout), p.Options.Ingress(rollout)
	groupSpec, ingressSpec, takesOver := rollout.Spec.RouteGroup, rollout.Spec.Ingress, rollout.Spec.TakeOver != nil
	var groupErr, ingressErr error
	groupOptions.Main, groupErr = skipper.MainName(store, routegroup.Kind, rollout.Name, takesOver && groupSpec != nil)
	ingressOptions.Main, ingressErr = skipper.MainName(store, ingress.Kind, rollout.Name, takesOver && ingressSpec != nil)
	groups := routeKind{kind: routegroup.Kind, name: groupOptions.Main, path: groupPath, blank: routegroup.New(nil, groupOptions)}
	ingresses := routeKind{kind: ingress.Kind, name: ingressOptions.Main, path: ingressPath, blank: ingress.New(nil, ingressOptions)}
	// The raised settings are the ones on record, so the routes come down again only by a trial, once the old one has gone.
	if groupSpec != nil {
		if takesOver {
			groupSpec = routegroup.Replacing(groupSpec)
		}
		groups.wanted = routegroup.New(groupSpec, groupOptions)
	}
	if ingressSpec != nil {
		if takesOver {
			ingressSpec = ingress.Replacing(ingressSpec, ingressOptions)
		}
		ingresses.wanted = ingress.New(ingressSpec, ingressOptions)
	}
	return []routeKind{groups, ingresses}, errors.Join(groupErr, ingressErr)
}

var groupPath, ingressPath = field.NewPath("spec", "routegroup"), field.NewPath("spec", "ingress")

func (p Pass) findRouters(s *snapshot.Snapshot, store k8s.Store) (routers, error) {
	skipperKinds, err := p.skipperKinds(s.Rollout, store)
	if err != nil {
		return routers{}, err
	}
	r := routers{wanted: spec.Routers(s.Rollout, p.Options), kinds: skipperKinds}
	if canary := s.Rollout.Spec.Strategy.Canary; canary == nil || canary.TrafficRouting == nil || canary.TrafficRouting.Nginx == nil {
		if r.canaries, err = nginx.Canaries(store); err != nil {
			return r, err
		}
	}
	for _, k := range r.kinds {
		if i := slices.IndexFunc(r.wanted, func(router k8s.Field[traffic.Router]) bool {
			return k.wanted != nil && router.Path.String() == k.path.String()
		}); i >= 0 {
			r.wanted[i].Value = k.wanted // it knows its main object
		}
	}
	for i := range r.kinds {
		k := &r.kinds[i]
		asker := k.blank
		if k.wanted != nil {
			asker = k.wanted
		}
		live, err := asker.Live(store)
		switch k.live = live; {
		case errors.Is(err, k8s.ErrRead):
			return r, err
		case err != nil && k.wanted != nil:
			k.live = k.wanted // the next write mends the record
		case err != nil:
			k.live, s.Failure = unreadable{k.blank}, err.Error()
		}
	}
	if spec.UsesSkipper(&s.Rollout.Spec) && !slices.ContainsFunc(r.kinds, func(k routeKind) bool { return k.live != nil }) {
		p.assumeAccepted(s, r.kinds, store)
	}
	return r, nil
}

// assumeAccepted takes the accepted spec's routes for live when their objects are gone, so that they come back as they
// served: not with an untried edit, and whatever neighbours have come since.
func (p Pass) assumeAccepted(s *snapshot.Snapshot, kinds []routeKind, store k8s.Store) {
	served := slices.ContainsFunc(s.Rollout.Status.Traffic, func(r v1alpha1.RevisionTraffic) bool { return r.Weight > 0 })
	keeper := s.Rollout.Status.StableRS
	if keeper == v1alpha1.TakenOver {
		keeper = s.Rollout.Status.CurrentPodHash
	}
	for _, set := range s.ReplicaSets {
		record := set.Annotations[names.AcceptedSpecAnnotation]
		if names.HashOf(set.Name) != keeper || record == "" || (names.Hash(record) == s.Digests.Record && !served) {
			continue
		}
		if accepted := spec.UnderRecord(s.Rollout, record, p.Options); accepted != nil {
			acceptedKinds, _ := p.skipperKinds(accepted, store) // the same reads have just worked
			for i, k := range acceptedKinds {
				if kinds[i].wanted != nil {
					kinds[i].live = k.wanted
				}
			}
		}
	}
}

// planFor returns a plan as one of Skipper's routers in use needs it. The revisions' protocols are those at the first one's port,
// so a router that leads to another port of a revision's pods, and has a protocol of its own, keeps that.
func planFor(router, first skipper.Router, plan traffic.Plan, services []*corev1.Service) traffic.Plan {
	if router == first || !isReadable(router) || !isReadable(first) || router.Protocol() == first.Protocol() {
		return throughOwnServices(plan)
	}
	plan.Protocols = maps.Clone(plan.Protocols)
	for _, service := range services {
		ports := service.Spec.Ports
		if i, j := spec.IndexOfPort(ports, router.Port()), spec.IndexOfPort(ports, first.Port()); i >= 0 && j >= 0 && ports[i].TargetPort != ports[j].TargetPort {
			delete(plan.Protocols, service.Name)
		}
	}
	return throughOwnServices(plan)
}

// leftovers are the routers whose kind the spec no longer has.
func (r routers) leftovers() (leftover []skipper.Router) {
	for _, k := range r.kinds {
		if k.wanted == nil && k.live != nil {
			leftover = append(leftover, k.live)
		}
	}
	return leftover
}

// skippers returns those of Skipper's routers that are given the plan. With keep, a changed kind stays as it is live.
func (r routers) skippers(keep bool) (inUse []skipper.Router) {
	for _, k := range r.kinds {
		switch {
		case k.wanted != nil && (!keep || !k.changed):
			inUse = append(inUse, k.wanted)
		case k.wanted != nil && k.live != nil:
			inUse = append(inUse, k.live)
		}
	}
	return append(inUse, r.leftovers()...)
}

// others are the routers that are not Skipper's.
func (r routers) others() (others []traffic.Router) {
	for _, router := range r.wanted {
		if _, ofSkipper := router.Value.(skipper.Router); !ofSkipper {
			others = append(others, router.Value)
		}
	}
	return others
}

// serving returns the live routers whose settings are known.
func (r routers) serving() (live []skipper.Router) {
	for _, k := range r.kinds {
		live = append(live, k.live)
	}
	return slices.DeleteFunc(live, func(router skipper.Router) bool { return !isReadable(router) })
}

func isReadable(router skipper.Router) bool {
	_, damaged := router.(unreadable)
	return router != nil && !damaged
}

// unreadable is a leftover whose settings have been damaged. It cannot be kept up, only removed once its successor serves.
type unreadable struct{ skipper.Router }

func (unreadable) Read(k8s.Store) (traffic.Observed, error)             { return traffic.Observed{}, nil }
func (unreadable) Write(context.Context, k8s.Store, traffic.Plan) error { return nil }
func (unreadable) Series(traffic.Plan) []skipper.Series                 { return nil }
func (unreadable) Verify(*skipper.Table, traffic.Plan) error            { return nil }
