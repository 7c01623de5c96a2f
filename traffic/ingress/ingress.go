// Package ingress routes a Rollout's requests with Ingresses that Skipper serves.
//
// The main Ingress holds the weights. Skipper applies one list of predicates to a whole Ingress, so
// each header route, each match of a mirror route, each revision's pinned clients and each revision's
// hosts need another. So do the routes by which reads are retried.
package ingress

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/rank"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// DefaultWeightsKey is the annotation in which Skipper looks for weights.
const DefaultWeightsKey = "zalando.org/backend-weights"

// Kind is networking.k8s.io/v1 Ingress.
var Kind = &k8s.Kind{
	Name:        "Ingress",
	Resource:    networkingv1.SchemeGroupVersion.WithResource("ingresses"),
	AddToScheme: networkingv1.AddToScheme,
}

// Options is what a Router needs beside its part of the spec.
type Options struct {
	// Name is the Rollout's name, and Main that of its main object, which is the same by default.
	Name, Main string
	// WeightsKey is the annotation for the weights; DefaultWeightsKey if empty.
	WeightsKey string
	// SyncAnnotations are the Rollout's annotations that go on every Ingress.
	SyncAnnotations map[string]string
	// PathMode is the Skippers' -kubernetes-path-mode, or "" for their default.
	PathMode string
}

// Router carries out plans with Ingresses.
type Router struct {
	spec    *traffic.IngressSpec
	options Options
	places  rank.Places
}

var _ skipper.Router = (*Router)(nil)

var specPath = field.NewPath("spec", "ingress")

// New returns the router for a Rollout's spec.ingress.
func New(spec *traffic.IngressSpec, options Options) *Router {
	options.WeightsKey, options.Main = cmp.Or(options.WeightsKey, DefaultWeightsKey), cmp.Or(options.Main, options.Name)
	return &Router{spec: spec, options: options}
}

// Live implements skipper.Router.
func (r *Router) Live(store k8s.Store) (skipper.Router, error) {
	wanted := owned.Settings[traffic.IngressSpec]{Spec: r.spec, Synced: r.options.SyncAnnotations}
	live, err := owned.LiveSettings(store, Kind, r.options.Main, wanted, func(spec *traffic.IngressSpec) bool {
		return len(New(spec, Options{PathMode: r.options.PathMode}).Validate(nil, traffic.Needs{})) == 0
	})
	switch {
	case live.Spec == nil:
		return nil, err
	case live.Spec == r.spec && maps.Equal(live.Synced, wanted.Synced):
		return r, nil
	}
	options := r.options
	options.SyncAnnotations = live.Synced
	return New(live.Spec, options), nil
}

// Port implements skipper.Router.
func (r *Router) Port() intstr.IntOrString { return r.spec.BackendPort }

// Protocol implements skipper.Router.
func (r *Router) Protocol() string { return r.annotations()[traffic.ProtocolAnnotation] }

// Hosts implements skipper.Router.
func (r *Router) Hosts() []string { return r.spec.Hosts }

// annotations are the user's, for every Ingress.
func (r *Router) annotations() map[string]string {
	return owned.Annotations(r.spec.Metadata, r.options.SyncAnnotations)
}

func (r *Router) annotationField(key string) *field.Path {
	return owned.AnnotationField(specPath.Child("metadata"), r.spec.Metadata, r.options.SyncAnnotations, key)
}

// Read returns the weights of the main Ingress's backends.
func (r *Router) Read(store k8s.Store) (traffic.Observed, error) {
	existing, err := owned.List(store, Kind)
	main := existing.Get(r.options.Main)
	if main == nil {
		return traffic.Observed{}, err
	}
	var weights map[string]float64
	if json.Unmarshal([]byte(main.GetAnnotations()[r.options.WeightsKey]), &weights) != nil {
		return traffic.Observed{}, nil
	}
	// Skipper ignores the weight of a Service that is no backend.
	shares := map[string]float64{}
	for _, service := range servicesOf(main) {
		if weights[service] < 0 {
			return traffic.Observed{}, nil
		}
		shares[service] = weights[service]
	}
	observed := traffic.Observed{Split: traffic.Normalize(shares), Protocol: main.GetAnnotations()[traffic.ProtocolAnnotation]}
	for _, object := range existing.All {
		services := servicesOf(object)
		if observed.Services = append(observed.Services, services...); len(services) > 0 && owned.HasRole(object, r.options.Name, layout.RoleHost) {
			observed.AddHosts(services[0], hostsOf(object.(*networkingv1.Ingress)))
		}
	}
	return observed, nil
}

func servicesOf(object k8s.Object) []string {
	var services []string
	for _, rule := range object.(*networkingv1.Ingress).Spec.Rules {
		if rule.HTTP == nil {
			continue
		}
		for _, path := range rule.HTTP.Paths {
			if path.Backend.Service != nil {
				services = append(services, path.Backend.Service.Name)
			}
		}
	}
	return services
}

// Write makes the Ingresses say plan. Skipper may look between any two writes, so their order matters.
// With stickiness the main Ingress hands new clients on to the revisions' pin Ingresses, and so:
//
//  1. The pins of revisions that lose their weight release their clients, but still serve new ones.
//  2. The pins of the planned revisions are written. If one fails, the weights stay.
//  3. So are the Ingresses for retried reads, after those that they rely on.
//  4. The main Ingress switches the weights.
//  5. The other Ingresses are written, and those no longer planned are deleted, those for reads last.
func (r *Router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	g, err := r.newGenerator(plan)
	if err != nil {
		return err
	}
	existing, err := owned.List(store, Kind)
	if err != nil {
		return err
	}
	main, pins, others := g.main().object, objects(g.pins()), objects(g.others())
	underReads, reads := objects(g.underReads()), objects(g.reads())
	wanted := slices.Concat(pins, underReads, reads, others, []k8s.Object{main})

	var closed []k8s.Object
	for _, stale := range existing.Except(wanted...) {
		if services := servicesOf(stale); isPin(plan.Name, stale) && len(services) > 0 {
			if pin := g.closedPin(services[0]).object; pin.Name == stale.GetName() {
				owned.SetProtocol(pin, cmp.Or(stale.GetAnnotations()[traffic.ProtocolAnnotation], traffic.DefaultProtocol))
				closed = append(closed, pin)
			}
		}
	}
	closeErr := r.put(ctx, store, closed...)
	var switchErr error
	for _, next := range [][]k8s.Object{pins, underReads, reads, {main}} {
		if switchErr = r.put(ctx, store, next...); switchErr != nil {
			break
		}
	}
	if switchErr != nil && existing.Get(main.GetName()) == nil { // without it there may be no next plan to remove the rest
		return errors.Join(switchErr, closeErr)
	}
	othersErr := r.put(ctx, store, others...)

	if len(closed) > 0 {
		if existing, err = owned.List(store, Kind); err != nil {
			return err
		}
	}
	stale := slices.DeleteFunc(existing.Except(wanted...), func(object k8s.Object) bool {
		return switchErr != nil && (isPin(plan.Name, object) || r.removalRound(object) > 0)
	})
	return errors.Join(switchErr, closeErr, othersErr, r.deleteInOrder(ctx, existing, stale))
}

func isPin(rollout string, object k8s.Object) bool {
	return owned.HasRole(object, rollout, layout.RolePin)
}

// Remove deletes the Rollout's Ingresses, beginning with the main one, which may depend on the others.
func (r *Router) Remove(ctx context.Context, store k8s.Store) error {
	existing, err := owned.List(store, Kind)
	if err != nil {
		return err
	}
	rest := existing.All
	if main := existing.Get(r.options.Main); main != nil {
		if err := existing.Delete(ctx, main); err != nil {
			return err
		}
		rest = existing.Except(main)
	}
	return r.deleteInOrder(ctx, existing, rest)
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
	all := skipper.SeriesOf(want, false)
	if r.annotations()[redirectKey] == "false" {
		for _, series := range all {
			all = append(all, series.ForPlainHTTP())
		}
	}
	return all
}

func (r *Router) expectation(plan traffic.Plan) (layout.Expectation, error) {
	g, err := r.newGenerator(plan)
	if err != nil {
		return layout.Expectation{}, err
	}
	want := layout.Expectation{
		Rollout:  plan.Namespace + "/" + plan.Name,
		Kind:     Kind.Name,
		ExtraIDs: []string{"kube_" + layout.Symbol(plan.Namespace+"__"+owned.ExtraPrefix(plan.Name))},
	}
	for _, ingress := range g.all() {
		want.Routes = append(want.Routes, ingress.expected(plan.Namespace)...)
	}
	return want, nil
}
