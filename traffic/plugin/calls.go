package plugin

import (
	"errors"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/traffic"
)

var errUnverified = errors.New("it does not see the weights in effect yet")

// told is what a plugin has been told about one Rollout. The zero value knows nothing.
type told struct {
	// process has carried out all of desired. It is nil after a failure.
	process *process
	desired desired
	// verifiedAt is when the plugin was asked and saw the weights in effect. It is zero if it last did not.
	verifiedAt time.Time
	// setAt is when the weights were last set.
	setAt time.Time
	// additional destinations may be in the router.
	additional []destination
	// routes may be in the router. Unless routesKnown, so may any that the spec names.
	routes      []traffic.ManagedRoute
	routesKnown bool
	// removalFailed is about the latest call of RemoveManagedRoutes.
	removalFailed bool
}

func (t told) has(w desired) bool {
	return t.process != nil && t.desired.equal(w)
}

// tell makes the calls that lead to what is desired. Routes go before the hashes change and come after, so none
// ever leads to a revision that it was not meant for.
func (t *told) tell(p *process, w desired) error {
	rollout := t.rolloutFor(w)
	inPlace := t.process == p && t.desired.sameTarget(w)
	t.process, t.verifiedAt = nil, time.Time{}

	// Plugins differ in whether setting a route again replaces it, so any change but an addition starts afresh.
	if !t.routesKnown || slices.ContainsFunc(t.routes, func(route traffic.ManagedRoute) bool { return !containsRoute(w.routes, route) }) {
		if err := t.removeRoutes(p, w, rollout); err != nil {
			return err
		}
	}
	if err := t.split(p, w, rollout); err != nil {
		return err
	}

	earlier := t.routes
	t.routes = w.routes
	for _, route := range w.routes {
		var err error
		switch {
		case inPlace && containsRoute(earlier, route):
		case route.Header != nil:
			err = p.do("SetHeaderRoute", setHeaderArgs{rollout, *route.Header})
		default:
			err = p.do("SetMirrorRoute", setMirrorArgs{rollout, *route.Mirror})
		}
		if err != nil {
			return err
		}
	}
	t.process = p
	return nil
}

// removeRoutes does not let a plugin that keeps failing in it hold up an abort (P11): from the second try on, weights that
// give stable everything go first.
func (t *told) removeRoutes(p *process, w desired, r rollout) error {
	t.routesKnown = false
	if t.removalFailed && w.weights.Stable.Weight == w.settings.MaxWeight {
		if err := t.split(p, w, r); err != nil {
			return err
		}
	}
	err := p.do("RemoveManagedRoutes", removeManagedRoutesArgs{r})
	if t.removalFailed = err != nil; err == nil {
		t.routes, t.routesKnown = nil, true
	}
	return err
}

// split tells the hashes, and then the weights.
func (t *told) split(p *process, w desired, r rollout) error {
	if err := p.do("UpdateHash", updateHashArgs{r, w.weights.Canary.PodTemplateHash, w.weights.Stable.PodTemplateHash, w.weights.Additional}); err != nil {
		return err
	}
	if err := t.endExperiment(p, w); err != nil {
		return err
	}
	return t.setWeight(p, w)
}

// endExperiment removes the additional destinations, in a call of its own, if one of them changes or goes. Argo's
// Gateway API plugin changes none while an experiment runs, and gives stable everything in the call that ends it.
func (t *told) endExperiment(p *process, w desired) error {
	if !slices.ContainsFunc(t.additional, func(d destination) bool { return !slices.Contains(w.weights.Additional, d) }) {
		return nil
	}
	w.weights.Additional = nil
	rollout := t.rolloutFor(w)
	rollout.Status.Canary.Weights.Additional = t.additional
	if err := p.do("SetWeight", weightArgs{rollout, w.weights.Canary.Weight, nil}); err != nil {
		return err
	}
	t.desired, t.additional = w, nil
	return nil
}

func (t *told) setWeight(p *process, w desired) error {
	t.additional = w.weights.Additional // A call that fails may have added them all the same.
	if err := p.do("SetWeight", weightArgs{t.rolloutFor(w), w.weights.Canary.Weight, w.weights.Additional}); err != nil {
		t.process = nil
		return err
	}
	t.desired, t.setAt = w, time.Now()
	return nil
}

func (t *told) verify(p *process, w desired) error {
	args := weightArgs{t.rolloutFor(w), w.weights.Canary.Weight, w.weights.Additional}
	var reply verifyReply
	asked := time.Now()
	t.verifiedAt = time.Time{}
	if err := p.call("VerifyWeight", args, &reply); err != nil {
		return err
	}
	if err := reply.Err.asError("VerifyWeight"); err != nil {
		return err
	}
	if reply.Verified == verified || reply.Verified == notImplemented {
		t.verifiedAt = asked
		return nil
	}
	// Someone may have undone the weight.
	if err := t.setWeight(p, w); err != nil {
		return err
	}
	return errUnverified
}

// rolloutFor describes the Rollout as Argo Rollouts would. Its status has the weights that were set before,
// from which plugins learn which additional destinations to remove.
func (t told) rolloutFor(w desired) rollout {
	settings := w.settings
	r := rollout{
		TypeMeta: metav1.TypeMeta{APIVersion: "ballast.dev/v1alpha1", Kind: "Rollout"},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: settings.Namespace, Name: settings.Name, UID: settings.UID, Labels: settings.Labels, Annotations: settings.Annotations,
		},
	}
	// The Services are named by their present roles, so pingPong works with plugins that do not know it.
	canary := &r.Spec.Strategy.Canary
	canary.StableService, canary.CanaryService = w.weights.Stable.ServiceName, w.weights.Canary.ServiceName
	canary.TrafficRouting.Plugins = map[string][]byte{w.name: settings.Config}
	canary.TrafficRouting.MaxTrafficWeight = settings.MaxWeight

	// A route that the spec has dropped is still named, or the plugin could not remove it.
	names := slices.Clone(settings.ManagedRoutes)
	for _, route := range slices.Concat(w.routes, t.routes) {
		if !slices.Contains(names, route.Name()) {
			names = append(names, route.Name())
		}
	}
	for _, name := range names {
		canary.TrafficRouting.ManagedRoutes = append(canary.TrafficRouting.ManagedRoutes, managedRoute{name})
	}

	r.Status.StableRS, r.Status.CurrentPodHash = w.weights.Stable.PodTemplateHash, w.weights.Canary.PodTemplateHash
	r.Status.Canary.Weights = t.desired.weights
	if t.desired.name == "" {
		r.Status.Canary.Weights = w.weights
	}
	if len(w.weights.Additional) > 0 {
		r.Status.Canary.CurrentExperiment = settings.Name
	}
	return r
}

func containsRoute(routes []traffic.ManagedRoute, route traffic.ManagedRoute) bool {
	return slices.ContainsFunc(routes, func(other traffic.ManagedRoute) bool { return reflect.DeepEqual(route, other) })
}
