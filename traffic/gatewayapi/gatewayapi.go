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

// maxRules is the API's limit for one HTTPRoute.
const maxRules = 16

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
	for _, ref := range r.refs() {
		object, err := borrowed.Get(store, Kind, ref.Name)
		if err != nil || object == nil {
			return traffic.Observed{}, err
		}
		route, err := r.parse(object)
		if err != nil {
			return traffic.Observed{}, nil // Write says what is wrong.
		}
		for _, rule := range route.rules {
			if route.isSplit(rule) {
				splits = append(splits, route.destinations.Read(backendRefs(rule)))
			}
		}
	}
	return traffic.Observed{Split: borrowed.Mean(splits)}, nil
}

// Write goes on after a failure, so that one broken route cannot keep an abort from the others.
func (r router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	if err := plan.CheckRoutes(); err != nil {
		return err
	}
	var errs []error
	for _, ref := range r.refs() {
		errs = append(errs, borrowed.Edit(ctx, store, Kind, ref.Name, func(object *unstructured.Unstructured) error {
			return r.edit(object, ref, plan)
		}))
	}
	return errors.Join(errs...)
}

func (r router) edit(object *unstructured.Unstructured, ref traffic.HTTPRouteRef, plan traffic.Plan) error {
	route, err := r.parse(object)
	if err != nil {
		return err
	}
	for i, rule := range route.rules {
		if route.isSplit(rule) {
			refs, err := route.destinations.Write(backendRefs(rule), plan)
			if err != nil {
				return fmt.Errorf("your rule %d: %w", i+1, err)
			}
			borrowed.SetList(rule, "backendRefs", refs)
		}
	}

	headers, mirrors := borrowed.HeadersFirst(plan.Routes)
	if !ref.UseHeaderRoutes {
		headers = nil
	}
	if !ref.UseMirrorRoutes {
		mirrors = nil
	}
	managed, err := route.managedRules(slices.Concat(headers, mirrors))
	if err != nil {
		return err
	}
	if count := len(managed) + len(route.rules); count > maxRules {
		return fmt.Errorf("with the managed routes it would have %d rules, and %d are allowed: move some to another HTTPRoute", count, maxRules)
	}
	ledger := borrowed.Ledger{Services: borrowed.Additional(plan)}
	if ledger.Rules, err = route.mark(managed); err != nil {
		return err
	}
	borrowed.SetList(borrowed.Child(object.Object, "spec"), "rules", slices.Insert(route.rules, route.place, managed...))
	return ledger.Save(object, r.subject.Name)
}
