// Package gatewayapi sets weights and managed rules in HTTPRoutes of the user's.
package gatewayapi

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Kind is HTTPRoute.
var Kind = &k8s.Kind{
	Name:     "HTTPRoute",
	Resource: schema.GroupVersionResource{Group: "gateway.networking.k8s.io", Version: "v1", Resource: "httproutes"},
}

type router struct {
	spec    traffic.GatewayAPISpec
	subject traffic.Subject
}

// New returns the router of one Rollout.
func New(spec traffic.GatewayAPISpec, subject traffic.Subject) traffic.Router {
	return router{spec, subject}
}

func (r router) refs() []traffic.HTTPRouteRef {
	if r.spec.HTTPRoute == "" {
		return r.spec.HTTPRoutes
	}
	return append(slices.Clip(r.spec.HTTPRoutes), traffic.HTTPRouteRef{Name: r.spec.HTTPRoute, UseHeaderRoutes: true})
}

func (r router) Read(store k8s.Store) (traffic.Observed, error) {
	var splits []traffic.Split
	var firstFault string
	for _, ref := range r.refs() {
		object, err := borrowed.Get(store, Kind, ref.Name)
		if err != nil || object == nil {
			return traffic.Observed{}, err
		}
		route, err := r.parse(object)
		if err != nil {
			return traffic.Observed{}, nil // Write says what is wrong.
		}
		if _, fault := isSeen(object); fault != nil && firstFault == "" {
			firstFault = fmt.Sprintf("%s %s: %v", Kind.Name, ref.Name, fault)
		}
		for _, rule := range route.rules {
			if route.isSplit(rule) {
				splits = append(splits, route.destinations.Read(backendRefs(rule)))
			}
		}
	}
	return traffic.Observed{Split: borrowed.Mean(splits), Fault: firstFault}, nil
}

// Write goes on after a failure, so that one broken route cannot keep an abort from the others.
func (r router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	if err := plan.CheckRoutes(); err != nil {
		return err
	}
	var errs []error
	for _, ref := range r.refs() {
		errs = append(errs, r.write(ctx, store, ref, plan))
	}
	return errors.Join(errs...)
}

// write edits one HTTPRoute, and again if the first edit was a trial.
func (r router) write(ctx context.Context, store k8s.Store, ref traffic.HTTPRouteRef, plan traffic.Plan) error {
	for range 2 {
		var support percentSupport
		err := borrowed.Edit(ctx, store, Kind, ref.Name, func(object *unstructured.Unstructured) (err error) {
			support, err = r.edit(object, ref, plan)
			return err
		})
		if err != nil || support == percentKept {
			return err
		}
		if support == percentDropped {
			return fmt.Errorf("%s %s: %w", Kind.Name, ref.Name, errPercentDropped)
		}
	}
	return fmt.Errorf("%s %s does not show the rule that was just added", Kind.Name, ref.Name)
}

// edit makes an HTTPRoute say plan. Unless it returns percentKept, it has left the partial mirrors out.
func (r router) edit(object *unstructured.Unstructured, ref traffic.HTTPRouteRef, plan traffic.Plan) (percentSupport, error) {
	route, err := r.parse(object)
	if err != nil {
		return 0, err
	}
	routes := routesFor(ref, plan)
	if route.wouldBegin(plan, routes) {
		if _, fault := isSeen(object); fault != nil {
			return 0, fault
		}
	}
	if err := route.setWeights(plan); err != nil {
		return 0, err
	}
	managed, support, err := route.storableRules(routes)
	if err != nil {
		return 0, err
	}
	borrowed.Ledger{Services: borrowed.Additional(plan), Rules: route.mark(managed), PercentDropped: support == percentDropped}.Save(object, r.subject.Name)
	borrowed.SetList(borrowed.Child(object.Object, "spec"), "rules", slices.Insert(route.rules, route.place, managed...))
	return support, nil
}

// routesFor returns the managed routes that an HTTPRoute takes.
func routesFor(ref traffic.HTTPRouteRef, plan traffic.Plan) []traffic.ManagedRoute {
	headers, mirrors := borrowed.HeadersFirst(plan.Routes)
	if !ref.UseHeaderRoutes {
		headers = nil
	}
	if !ref.UseMirrorRoutes {
		mirrors = nil
	}
	return slices.Concat(headers, mirrors)
}
