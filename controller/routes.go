package controller

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

const recheckDelay = 5 * time.Second

// routers are those that the spec asks for, then those whose objects are left over from an earlier spec.
type routers struct {
	wanted   []traffic.Router
	leftover []skipperRouter
}

type skipperRouter interface {
	traffic.Router
	Verify(*skipper.Table, traffic.Plan) error
	Remove(context.Context, k8s.Store) error
	Unfamiliar() string
}

// selfVerifying is a router that says itself whether a plan is in effect.
type selfVerifying interface {
	Verified(context.Context, k8s.Store, traffic.Plan) (bool, error)
}

func (r routers) all() []traffic.Router {
	all := slices.Clone(r.wanted)
	for _, router := range r.leftover {
		all = append(all, router)
	}
	return all
}

func (r routers) removeLeftover(ctx context.Context, store k8s.Store) error {
	var errs []error
	for _, router := range r.leftover {
		errs = append(errs, router.Remove(ctx, store))
	}
	return errors.Join(errs...)
}

// caution puts a predicate or filter that may be misspelt into a message, or returns "" if there is none.
func (r routers) caution(format string) string {
	for _, router := range r.wanted {
		if router, ok := router.(skipperRouter); ok {
			if name := router.Unfamiliar(); name != "" {
				return fmt.Sprintf(format, name)
			}
		}
	}
	return ""
}

// optionalKinds reads a kind that the cluster lacks as having no objects.
type optionalKinds struct{ *kube.View }

func (o optionalKinds) Owned(kind *k8s.Kind) ([]k8s.Object, error) { return o.OwnedIfAny(kind) }

func (p *pass) collectRoutes() error {
	c := p.container
	p.routers = routers{}
	for _, router := range spec.Routers(c.Rollout, p.Options) {
		p.routers.wanted = append(p.routers.wanted, router.Value)
		observed, err := router.Value.Read(p.view)
		if err := p.problem(router.Path, err); err != nil {
			return err
		}
		if c.Route.Split == nil {
			c.Route.Observed = observed
		}
	}
	if err := p.findLeftovers(); err != nil {
		return err
	}
	for _, router := range p.routers.leftover {
		observed, err := router.Read(p.view)
		if err != nil {
			return err
		}
		if c.Route.Leftover = true; c.Route.LeftoverSplit == nil {
			c.Route.LeftoverSplit = observed.Split
		}
	}

	if c.Route.Split == nil && p.written != nil {
		c.Route.Split = p.written.Split() // a router that cannot be read back has at least accepted it
	}
	c.Route.Cause = p.cause
	switch {
	case p.asksSkippers():
		verdict := p.confirmer.Verdict(p.key)
		c.Route.Confirmed, c.Route.ConfirmedAt, c.Route.Unconfirmed = verdict.Confirmed, verdict.ReadAt, verdict.Pending
		p.memory.routesInDoubt = p.memory.routesInDoubt && verdict.Confirmed == nil
		if verdict.Dropped != "" {
			c.Failure, c.Route.Caution = verdict.Dropped, p.routers.caution("%s is not one of Skipper's own")
		}
	case p.verified:
		c.Route.Confirmed, c.Route.ConfirmedAt = p.written, time.Now()
	case p.written != nil:
		c.Route.Unconfirmed = "the gateway or plugin has not confirmed the weights"
	}
	if p.skippers.Empty() {
		c.Route.Caution = p.routers.caution("%s is not one of Skipper's own, and a Skipper without it drops the route: " +
			"check its spelling, or let the controller verify routes with --skipper-service")
	}
	return nil
}

func (p *pass) findLeftovers() error {
	rollout, store := p.container.Rollout, optionalKinds{p.view}
	if rollout.Spec.RouteGroup == nil {
		router, err := routegroup.FromStore(store, p.RouteGroup(rollout))
		if err != nil {
			return err
		}
		if router != nil {
			p.routers.leftover = append(p.routers.leftover, router)
		}
	}
	if rollout.Spec.Ingress == nil {
		router, err := ingress.FromStore(store, p.Ingress(rollout))
		if err != nil {
			return err
		}
		if router != nil {
			p.routers.leftover = append(p.routers.leftover, router)
		}
	}
	return nil
}

func (p *pass) asksSkippers() bool {
	return !p.skippers.Empty() && spec.UsesSkipper(&p.container.Rollout.Spec)
}

// writeRoutes gives the plan to every router. It counts as written only if all accept it.
func (p *pass) writeRoutes(ctx context.Context, decision *core.Decision) error {
	plan, before, writes := decision.Moves.Plan(), p.container.Route.Split, p.view.Writes
	if !maps.Equal(before, plan.Split()) {
		p.cause = decision.Moves.Cause()
	}
	p.written, p.verified = nil, true
	var errs []error
	for i, router := range p.routers.all() {
		given := *plan
		if i >= len(p.routers.wanted) {
			given = throughOwnServices(given)
		}
		err := router.Write(ctx, p.view, given)
		if verifier, ok := router.(selfVerifying); ok && err == nil && decision.AwaitsRouter {
			p.verified, err = verifier.Verified(ctx, p.view, *plan)
		} else if ok {
			p.verified = false
		}
		errs = append(errs, err)
	}
	err := errors.Join(errs...)
	if err != nil || p.view.Writes > writes {
		p.confirmer.Forget(p.key)
		p.memory.routesInDoubt = true
	}
	if err == nil {
		p.written = plan
	}
	return err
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
func (p *pass) awaitRouters(decision *core.Decision) {
	wanted := decision.AwaitsRouter || p.memory.routesInDoubt && p.asksSkippers()
	if !wanted || p.written == nil || !reflect.DeepEqual(p.written, decision.Moves.Plan()) {
		p.confirmer.Forget(p.key)
		return
	}
	if !p.asksSkippers() {
		if !p.verified {
			p.queue.AddAfter(p.key, time.Second)
		}
		return
	}
	plan, routers := *p.written, p.routers.all()
	// Skipper cannot show pods that there are not, as in a Rollout that is scaled to zero.
	podless := slices.ContainsFunc(plan.Backends, func(b traffic.Backend) bool { return len(p.container.Endpoints(b.Service)) == 0 })
	p.confirmer.Await(p.key, p.written, decision.ConfirmAfter, func(table *skipper.Table) error {
		for _, router := range routers {
			if err := router.(skipperRouter).Verify(table, plan); err != nil && (!podless || !errors.Is(err, skipper.ErrNoEndpoints)) {
				return err
			}
		}
		return nil
	})
}
