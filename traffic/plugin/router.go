package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

type router struct {
	host     *Host
	name     string
	settings traffic.PluginSettings
}

var _ traffic.Verifier = router{}

func (r router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	errs := r.settings.Validate(needs)
	if r.host.plugins[r.name] == nil {
		errs = append(errs, field.Invalid(path, r.name, fmt.Sprintf("%s; it has %q", r.unknown(), slices.Sorted(maps.Keys(r.host.plugins)))))
	}
	return errs
}

func (r router) unknown() error {
	return fmt.Errorf("the controller has no such plugin: start it with --traffic-router-plugin %s=PATH", r.name)
}

// Read returns nothing: the protocol has no way to ask for the weights.
func (r router) Read(k8s.Store) (traffic.Observed, error) {
	return traffic.Observed{}, nil
}

func (r router) Write(ctx context.Context, _ k8s.Store, plan traffic.Plan) error {
	return r.converse(ctx, plan, nil)
}

// Verified reports whether the plugin sees the weights of a plan in effect, by an answer from after notBefore. One that cannot tell is believed.
func (r router) Verified(ctx context.Context, _ k8s.Store, plan traffic.Plan, notBefore time.Time) (bool, error) {
	err := r.converse(ctx, plan, &notBefore)
	if errors.Is(err, errBusy) || errors.Is(err, errUnverified) {
		return false, nil
	}
	return err == nil, err
}

func (r router) converse(ctx context.Context, plan traffic.Plan, verifyAfter *time.Time) error {
	if err := plan.CheckRoutes(); err != nil {
		return err
	}
	plugin := r.host.plugins[r.name]
	if plugin == nil {
		return r.unknown()
	}
	if err := r.host.converse(ctx, plugin, r.desiredFor(plan), verifyAfter); err != nil {
		return fmt.Errorf("plugin %s: %w", r.name, err)
	}
	return nil
}

// desired is a plan in the plugin's terms.
type desired struct {
	name     string
	settings traffic.PluginSettings
	weights  weights
	routes   []traffic.ManagedRoute
}

func (r router) desiredFor(plan traffic.Plan) desired {
	// A plugin can route only to its canary, so if the new revision is behind the stable name, the names swap.
	if len(plan.Routes) > 0 && plan.Routes[0].To.Service == plan.Stable.Service {
		plan.Stable, plan.Canary = plan.Canary, plan.Stable
	}
	w := desired{name: r.name, settings: r.settings}
	units := r.settings.Units(plan.Split())
	destinationOf := func(backend traffic.Backend) destination {
		return destination{Weight: units[backend.Service], ServiceName: backend.Service, PodTemplateHash: backend.Hash}
	}
	w.weights = weights{Stable: destinationOf(plan.Stable), Canary: destinationOf(plan.Canary)}
	for _, backend := range plan.Backends {
		if slices.Contains(borrowed.Additional(plan), backend.Service) {
			w.weights.Additional = append(w.weights.Additional, destinationOf(backend))
		}
	}
	for _, route := range plan.Routes {
		// A mirror of 0% is left out, since gob drops a zero and the plugin would mirror everything.
		if len(borrowed.Matches(route)) > 0 {
			route.To = traffic.Backend{Service: route.To.Service}
			w.routes = append(w.routes, route)
		}
	}
	return w
}

// sameTarget leaves out labels and annotations, which change for reasons of their own.
func (w desired) sameTarget(other desired) bool {
	return slices.Equal(w.settings.Config, other.settings.Config) && w.settings.MaxWeight == other.settings.MaxWeight
}

func (w desired) equal(other desired) bool {
	return w.sameTarget(other) && reflect.DeepEqual(w.weights, other.weights) && reflect.DeepEqual(w.routes, other.routes)
}
