// Package routegroup routes a Rollout's requests with Skipper RouteGroups. One holds the weights and
// all header, mirror and sticky routes, so any change to them is one write. Each revision's hosts have
// another.
package routegroup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	rgv1 "github.com/szuecs/routegroup-client/apis/zalando.org/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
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
	// Name is the Rollout's name, and Main that of its main object, which is the same by default.
	Name, Main string
	// SyncAnnotations are the Rollout's annotations that go on every RouteGroup.
	SyncAnnotations map[string]string
}

// Router carries out plans with RouteGroups.
type Router struct {
	spec    *traffic.RouteGroupSpec
	options Options
	places  rank.Places
}

var _ skipper.Router = (*Router)(nil)

var specPath = field.NewPath("spec", "routegroup")

// New returns the router for a Rollout's spec.routegroup.
func New(spec *traffic.RouteGroupSpec, options Options) *Router {
	options.Main = cmp.Or(options.Main, options.Name)
	return &Router{spec: spec, options: options}
}

// Live implements skipper.Router.
func (r *Router) Live(store k8s.Store) (skipper.Router, error) {
	wanted := owned.Settings[traffic.RouteGroupSpec]{Spec: r.spec, Synced: r.options.SyncAnnotations}
	live, err := owned.LiveSettings(store, Kind, r.options.Main, wanted, func(spec *traffic.RouteGroupSpec) bool {
		return len(New(spec, Options{}).Validate(nil, traffic.Needs{})) == 0
	})
	switch {
	case live.Spec == nil:
		return nil, err
	case live.Spec == r.spec && maps.Equal(live.Synced, wanted.Synced):
		return r, nil
	}
	return New(live.Spec, Options{Name: r.options.Name, Main: r.options.Main, SyncAnnotations: live.Synced}), nil
}

// Port implements skipper.Router.
func (r *Router) Port() intstr.IntOrString { return intstr.FromInt32(r.spec.BackendPort) }

// Protocol implements skipper.Router.
func (r *Router) Protocol() string { return r.annotation(traffic.ProtocolAnnotation) }

// Hosts implements skipper.Router.
func (r *Router) Hosts() []string { return r.spec.Hosts }

func (r *Router) class() string { return r.annotation(traffic.RouteGroupClassAnnotation) }

func (r *Router) annotation(key string) string {
	return owned.Annotations(r.spec.Metadata, r.options.SyncAnnotations)[key]
}

// Read returns the weights of the default backends.
func (r *Router) Read(store k8s.Store) (traffic.Observed, error) {
	existing, err := owned.List(store, Kind)
	group, ok := existing.Get(r.options.Main).(*rgv1.RouteGroup)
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
	observed := traffic.Observed{Split: traffic.Normalize(shares), Protocol: group.Annotations[traffic.ProtocolAnnotation]}
	for _, object := range existing.All {
		spec := &object.(*rgv1.RouteGroup).Spec
		for _, backend := range spec.Backends {
			observed.Services = append(observed.Services, backend.ServiceName)
			if len(spec.DefaultBackends) > 0 && backend.Name == spec.DefaultBackends[0].BackendName && owned.HasRole(object, r.options.Name, layout.RoleHost) {
				observed.AddHosts(backend.ServiceName, spec.Hosts)
			}
		}
	}
	return observed, nil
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
		wanted = append(wanted, group.object)
	}
	mainErr := put(ctx, store, wanted[0])
	if mainErr != nil && existing.Get(wanted[0].GetName()) == nil { // without it there may be no next plan to remove the rest
		return mainErr
	}
	return errors.Join(mainErr, put(ctx, store, wanted[1:]...), existing.Delete(ctx, existing.Except(wanted...)...))
}

// put writes RouteGroups. Unless the spec has tls, it keeps any that admission has added.
func put(ctx context.Context, store k8s.Store, groups ...k8s.Object) error {
	existing, err := owned.ListWithTrials(store, Kind)
	if err != nil {
		return err
	}
	for _, group := range groups {
		wanted := &group.(*rgv1.RouteGroup).Spec
		if stored, ok := existing.Get(group.GetName()).(*rgv1.RouteGroup); ok && wanted.TLS == nil && stored.Spec.TLS != nil && !owned.HasOwnTLS(stored) {
			wanted.TLS = stored.Spec.TLS
		}
	}
	return existing.Write(ctx, groups...)
}

// Remove deletes the Rollout's RouteGroups.
func (r *Router) Remove(ctx context.Context, store k8s.Store) error {
	existing, err := owned.List(store, Kind)
	if err != nil {
		return err
	}
	return existing.Delete(ctx, existing.All...)
}

// Verify implements skipper.Router.
func (r *Router) Verify(table *skipper.Table, plan traffic.Plan) error {
	want, err := r.expectation(plan)
	if err != nil {
		return err
	}
	return table.Check(want)
}

// Series implements skipper.Router.
func (r *Router) Series(plan traffic.Plan) []skipper.Series {
	want, _ := r.expectation(plan)
	return skipper.SeriesOf(want, true)
}

func (r *Router) expectation(plan traffic.Plan) (layout.Expectation, error) {
	groups, err := r.generate(plan)
	if err != nil {
		return layout.Expectation{}, err
	}
	want := layout.Expectation{
		Rollout:  plan.Namespace + "/" + plan.Name,
		Kind:     Kind.Name,
		ExtraIDs: routeIDs(plan.Namespace, layout.Symbol(owned.ExtraPrefix(plan.Name))),
	}
	for _, group := range groups {
		for _, entry := range group.entries {
			for _, method := range methodsInIDs(group.object.Spec.Routes[entry.index]) {
				rest := fmt.Sprintf("%s__%s__%d_", layout.Symbol(group.object.Name), method, entry.index)
				want.Routes = append(want.Routes, layout.Expected{Route: entry.route, IDs: routeIDs(plan.Namespace, rest)})
			}
		}
	}
	return want, nil
}

// routeIDs returns the ways in which ids may begin. Routes for the hosts in Skipper's east-west range have ids of their own.
func routeIDs(namespace, rest string) []string {
	namespace = layout.Symbol(namespace)
	return []string{"kube_rg__" + namespace + "__" + rest, "kube_rg__internal_" + namespace + "__" + rest}
}

func indexOf(backends []rgv1.RouteGroupBackend, name string) int {
	return slices.IndexFunc(backends, func(backend rgv1.RouteGroupBackend) bool { return backend.Name == name })
}
