package pass

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// written is what the routers have been given in this pass.
type written struct {
	// plan is nil unless all of them have accepted it, at the time at.
	plan *traffic.Plan
	at   time.Time
	// verified is false while one that can tell has not confirmed it.
	verified bool
	// cause and origin are why the weights were moved.
	cause  string
	origin v1alpha1.Origin
}

func (p Pass) collectRoutes(s *snapshot.Snapshot, given written) (*view, error) {
	store := p.store(s.Rollout)
	r, err := p.findRouters(s, optionalKinds{store})
	if err != nil {
		return nil, err
	}
	for _, router := range r.wanted {
		observed, err := router.Value.Read(store)
		if err := p.blameSpec(s, router.Path, err); err != nil {
			return nil, err
		}
		if s.Route.Split == nil {
			s.Route.Observed = observed
		}
	}
	for _, router := range r.leftovers() {
		observed, err := router.Read(store)
		if err != nil {
			return nil, err
		}
		if s.Route.Leftover = true; s.Route.LeftoverSplit == nil {
			s.Route.LeftoverSplit = observed.Split
		}
	}
	if s.Route.Cause, s.Route.Origin = given.cause, given.origin; s.Route.Split == nil && given.plan != nil {
		s.Route.Split = given.plan.Split() // a router that cannot be read back has at least accepted it
	}
	s.Route.AsksSkippers = p.Background.KnowsSkippers() && spec.UsesSkipper(&s.Rollout.Spec)
	if s.Route.AsksSkippers {
		if err := r.collectObjects(optionalKinds{store}); err != nil {
			return nil, err
		}
	}
	p.collectConfirmation(s, r, given)

	in, err := p.collectNeighbours(s, r)
	if err != nil {
		return nil, err
	}
	twins := p.collectChange(s, &r, in)
	p.collectProbes(s, r)
	return &view{s, r, twins}, nil
}

func (p Pass) collectConfirmation(s *snapshot.Snapshot, r routers, given written) {
	switch route := &s.Route; {
	case route.AsksSkippers:
		verdict := p.Background.SkippersSay()
		route.Confirmed, route.ConfirmedAt, route.Unconfirmed = verdict.Confirmed, verdict.ReadAt, verdict.Pending
		p.Memory.routesInDoubt = p.Memory.routesInDoubt && verdict.Confirmed == nil
		if verdict.Dropped != "" {
			s.Failure, route.Caution = verdict.Dropped, p.caution(r, "%s is not one of Skipper's own")
		}
	case given.verified:
		route.Confirmed, route.ConfirmedAt = given.plan, given.at
	case given.plan != nil:
		route.Unconfirmed = "the gateway or plugin has not confirmed the weights"
	}
	if !p.Background.KnowsSkippers() {
		s.Route.Caution = p.caution(r, "%s is not one of Skipper's own, and a Skipper without it drops the route: "+
			"check its spelling, or allow it with --skipper-allow-name")
	}
}

// writeRoutes gives the plan to every router. It counts as written only if all accept it.
func (p Pass) writeRoutes(ctx context.Context, store *store, seen *view, decision *core.Decision, last written) (written, error) {
	plan, writes := decision.Moves.Plan(), store.writes
	given := written{at: p.Background.Now(), verified: true, cause: last.cause, origin: last.origin}
	if !maps.Equal(seen.Route.Split, plan.Split()) {
		given.cause, given.origin = decision.Moves.Cause(), decision.Moves.Origin()
	}
	var errs []error
	for _, router := range seen.routers.others() {
		err := router.Write(ctx, store, *plan)
		if verifier, ok := router.(traffic.Verifier); ok && err == nil && decision.AwaitsRouter {
			given.verified, err = verifier.Verified(ctx, store, *plan, decision.ConfirmAfter)
		} else if ok {
			given.verified = false
		}
		errs = append(errs, err)
	}
	skippers := seen.routers.skippers(decision.Moves.KeepsRoute())
	for _, router := range skippers {
		errs = append(errs, router.Write(ctx, store, planFor(router, skippers[0], *plan, seen.Services)))
	}
	err := errors.Join(errs...)
	p.Memory.noteRoutes(skippers, *plan, store.writes > writes, err != nil, given.at)
	if err != nil || store.writes > writes {
		p.Background.ForgetSkippers()
		p.Memory.routesInDoubt = true
	}
	if err == nil {
		given.plan = plan
	}
	return given, err
}

// throughOwnServices returns a plan as Skipper's routers need it. The fixed names of the router that
// replaces one of them may be subsets, or Services without its backend port.
func throughOwnServices(plan traffic.Plan) traffic.Plan {
	plan.Backends, plan.Routes = slices.Clone(plan.Backends), slices.Clone(plan.Routes)
	plan.Stable, plan.Canary = traffic.Backend{}, traffic.Backend{}
	for i, backend := range plan.Backends {
		plan.Backends[i].Service = names.Child(plan.Name, backend.Hash)
	}
	for i, route := range plan.Routes {
		plan.Routes[i].To.Service = names.Child(plan.Name, route.To.Hash)
	}
	return plan
}

// awaitRouters has the plan confirmed in the background while a decision waits for that. Skippers are
// also asked after any write, since an edit during a pause can make them drop the route.
func (p Pass) awaitRouters(seen *view, decision *core.Decision, given written) {
	skippers := seen.Route.AsksSkippers
	wanted := decision.AwaitsRouter || (p.Memory.routesInDoubt && skippers)
	switch {
	case !wanted || given.plan == nil || !reflect.DeepEqual(given.plan, decision.Moves.Plan()):
		p.Background.ForgetSkippers()
	case skippers:
		p.Background.AskSkippers(given.plan, decision.ConfirmAfter, skipperChecks(seen, seen.routers.skippers(decision.Moves.KeepsRoute()), *given.plan))
	case !given.verified || given.at.Before(decision.ConfirmAfter):
		p.Background.WakeAt(p.Background.Now().Add(time.Second))
	}
}

func skipperChecks(seen *view, routers []skipper.Router, plan traffic.Plan) (checks []fleet.Check) {
	// Skipper cannot show pods that there are not, as in a Rollout that is scaled to zero.
	podless := slices.ContainsFunc(plan.Backends, func(b traffic.Backend) bool { return len(seen.Endpoints(b.Service)) == 0 })
	for _, router := range routers {
		checks = append(checks, fleet.Check{Class: seen.routers.classOf(router), Verify: func(table *skipper.Table) error {
			if err := router.Verify(table, plan); !podless || !errors.Is(err, skipper.ErrNoEndpoints) {
				return err
			}
			return nil
		}})
	}
	return checks
}
