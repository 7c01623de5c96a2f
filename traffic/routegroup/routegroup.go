// Package routegroup routes a Rollout's requests with Skipper RouteGroups. One holds the weights and
// all header, mirror and sticky routes, so any change to them is one write. Each revision's hosts have
// another.
package routegroup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Kind is zalando.org/v1 RouteGroup.
var Kind = &k8s.Kind{
	Name:        rgv1.KindRouteGroup,
	Resource:    rgv1.SchemeGroupVersion.WithResource("routegroups"),
	AddToScheme: rgv1.AddToScheme,
}

// Options is what a Router needs beside its part of the spec.
type Options struct {
	// Name is the Rollout's name.
	Name string
	// SyncAnnotations are the Rollout's annotations that go on every RouteGroup.
	SyncAnnotations map[string]string
}

// Router carries out plans with RouteGroups.
type Router struct {
	spec    *traffic.RouteGroupSpec
	options Options
}

var _ traffic.Router = (*Router)(nil)

// New returns the router for a Rollout's spec.routegroup.
func New(spec *traffic.RouteGroupSpec, options Options) *Router {
	return &Router{spec: spec, options: options}
}

// FromStore returns the router that made the Rollout's RouteGroups, or nil if it has none.
func FromStore(store k8s.Store, options Options) (*Router, error) {
	spec, err := owned.StoredSpec(store, Kind, options.Name, func(spec *traffic.RouteGroupSpec) bool {
		return len(New(spec, Options{}).Validate(nil, traffic.Needs{})) == 0
	})
	if spec == nil {
		return nil, err
	}
	return New(spec, options), nil
}

// Read returns the weights of the default backends.
func (r *Router) Read(store k8s.Store) (traffic.Observed, error) {
	existing, err := owned.List(store, Kind)
	group, ok := existing.Get(r.options.Name).(*rgv1.RouteGroup)
	if !ok {
		return traffic.Observed{}, err
	}
	shares := map[string]float64{}
	for _, reference := range group.Spec.DefaultBackends {
		i := indexOf(group.Spec.Backends, reference.BackendName)
		if i < 0 || group.Spec.Backends[i].Type != rgv1.ServiceRouteGroupBackend || reference.Weight < 0 {
			return traffic.Observed{}, nil
		}
		shares[group.Spec.Backends[i].ServiceName] += float64(reference.Weight)
	}
	return traffic.Observed{Split: traffic.Normalize(shares)}, nil
}

// Write makes the RouteGroups say plan, the weights first.
func (r *Router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	groups, err := r.generate(plan)
	if err != nil {
		return err
	}
	existing, err := owned.List(store, Kind)
	if err != nil {
		return err
	}
	var wanted []k8s.Object
	for _, group := range groups {
		if stored, ok := existing.Get(group.object.Name).(*rgv1.RouteGroup); ok {
			group.object.Spec.TLS = stored.Spec.TLS // Ballast sets none, but admission may.
		}
		wanted = append(wanted, group.object)
	}
	return errors.Join(existing.Write(ctx, wanted...), existing.Delete(ctx, existing.Except(wanted...)...))
}

// Remove deletes the Rollout's RouteGroups.
func (r *Router) Remove(ctx context.Context, store k8s.Store) error {
	existing, err := owned.List(store, Kind)
	if err != nil {
		return err
	}
	return existing.Delete(ctx, existing.All...)
}

// Verify returns nil if a Skipper serves exactly plan. Otherwise the error says what it shows, and
// wraps skipper.ErrNoEndpoints if all that it lacks is a revision's pods.
func (r *Router) Verify(table *skipper.Table, plan traffic.Plan) error {
	groups, err := r.generate(plan)
	if err != nil {
		return err
	}
	// Routes for the hosts in Skipper's east-west range have ids of their own.
	namespace := layout.Symbol(plan.Namespace)
	ids := func(rest string) []string {
		return []string{"kube_rg__" + namespace + "__" + rest, "kube_rg__internal_" + namespace + "__" + rest}
	}
	want := layout.Expectation{
		Rollout:  plan.Namespace + "/" + plan.Name,
		Kind:     Kind.Name,
		ExtraIDs: ids(layout.Symbol(owned.ExtraPrefix(plan.Name))),
	}
	for _, group := range groups {
		for _, entry := range group.entries {
			for _, method := range methodsInIDs(group.object.Spec.Routes[entry.index]) {
				rest := fmt.Sprintf("%s__%s__%d_", layout.Symbol(group.object.Name), method, entry.index)
				want.Routes = append(want.Routes, layout.Expected{Route: entry.route, IDs: ids(rest)})
			}
		}
	}
	return table.Check(want)
}

func indexOf(backends []rgv1.RouteGroupBackend, name string) int {
	return slices.IndexFunc(backends, func(backend rgv1.RouteGroupBackend) bool { return backend.Name == name })
}
