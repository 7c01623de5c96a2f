// Package istio sets weights and managed routes in VirtualServices of the user's. They split between
// two Services, or between two subsets of a DestinationRule.
package istio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// More releases of Istio serve v1beta1 than v1, with the same fields.
var groupVersion = schema.GroupVersion{Group: "networking.istio.io", Version: "v1beta1"}

// The kinds that the router edits.
var (
	VirtualServiceKind  = &k8s.Kind{Name: "VirtualService", Resource: groupVersion.WithResource("virtualservices")}
	DestinationRuleKind = &k8s.Kind{Name: "DestinationRule", Resource: groupVersion.WithResource("destinationrules")}
)

type router struct {
	spec    traffic.IstioSpec
	subject traffic.Subject
}

// New returns the router of one Rollout.
func New(spec traffic.IstioSpec, subject traffic.Subject) traffic.Router {
	return router{spec, subject}
}

// refs returns the VirtualServices, with Argo's form NAME.NAMESPACE shortened for the Rollout's namespace.
func (r router) refs() []traffic.VirtualServiceRef {
	refs := slices.Clone(r.spec.VirtualServices)
	if r.spec.VirtualService != nil {
		refs = append(refs, *r.spec.VirtualService)
	}
	for i := range refs {
		refs[i].Name = strings.TrimSuffix(refs[i].Name, "."+r.subject.Namespace)
	}
	return refs
}

func (r router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	errs := borrowed.ValidateNeeds(needs, "Istio")
	if len(r.refs()) == 0 {
		errs = append(errs, field.Required(path.Child("virtualService"), "name a VirtualService"))
	}
	var names []k8s.Field[string]
	for i, ref := range r.refs() {
		name := k8s.Field[string]{Value: ref.Name, Path: path.Child("virtualService", "name")}
		if i < len(r.spec.VirtualServices) {
			name.Path = path.Child("virtualServices").Index(i).Child("name")
		}
		if names = append(names, name); r.subject.Namespace != "" && strings.Contains(ref.Name, ".") {
			errs = append(errs, field.Invalid(name.Path, ref.Name, "a name with a dot means NAME.NAMESPACE, and the VirtualService must be in the Rollout's namespace"))
		}
	}
	if rule := r.spec.DestinationRule; rule != nil {
		errs = append(errs, check.Names(k8s.Field[string]{Value: rule.Name, Path: path.Child("destinationRule", "name")})...)
		if rule.StableSubsetName == rule.CanarySubsetName {
			errs = append(errs, field.Invalid(path.Child("destinationRule", "canarySubsetName"), rule.CanarySubsetName, "must differ from stableSubsetName"))
		}
	}
	return append(errs, check.Names(names...)...)
}

func (r router) Read(store k8s.Store) (traffic.Observed, error) {
	subsets, err := r.readSubsets(store)
	observed := traffic.Observed{Subsets: subsets.hashes}
	if err != nil {
		return observed, err
	}
	var splits []traffic.Split
	for _, ref := range r.refs() {
		object, err := borrowed.Get(store, VirtualServiceKind, ref.Name)
		if err != nil || object == nil {
			return observed, err
		}
		service, err := r.parse(object, ref, subsets.host)
		if err != nil {
			return observed, nil // Write says what is wrong.
		}
		for _, route := range service.routes {
			if route.split {
				splits = append(splits, service.destinations.Read(borrowed.List(route.fields, "route")))
			}
		}
	}
	observed.Split = borrowed.Mean(splits)
	return observed, nil
}

// Write labels the subsets before it gives them weight. Among the VirtualServices it goes on after a
// failure, so that one broken one cannot keep an abort from the others.
func (r router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	if err := plan.CheckRoutes(); err != nil {
		return err
	}
	subsets, err := r.readSubsets(store)
	if err != nil {
		return err
	}
	if err = r.writeSubsets(ctx, store, plan); err != nil && !subsets.allowAbort(plan) {
		return err
	}
	errs := []error{err}
	for _, ref := range r.refs() {
		errs = append(errs, r.write(ctx, store, ref, subsets.host, plan))
	}
	return errors.Join(errs...)
}

func (r router) write(ctx context.Context, store k8s.Store, ref traffic.VirtualServiceRef, host string, plan traffic.Plan) error {
	var mirrors int
	var mismatch error
	err := borrowed.Edit(ctx, store, VirtualServiceKind, ref.Name, func(object *unstructured.Unstructured) error {
		service, err := r.parse(object, ref, host)
		if err != nil {
			return err
		}
		if mismatch = service.mismatch; mismatch != nil && !isAllStable(plan) {
			return mismatch
		}
		if err := service.write(borrowed.Child(object.Object, "spec"), plan); err != nil {
			return err
		}
		mirrors = countMirrors(object)
		borrowed.Ledger{Services: borrowed.Additional(plan)}.Save(object, r.subject.Name)
		return nil
	})
	if err == nil && mismatch != nil {
		return fmt.Errorf("%s %s: %w", VirtualServiceKind.Name, ref.Name, mismatch)
	}
	if err != nil || mirrors == 0 {
		return err
	}
	// An older CRD prunes the list without an error, and the step would pass with nothing mirrored.
	stored, err := borrowed.Get(store, VirtualServiceKind, ref.Name)
	if stored != nil && countMirrors(stored) == 0 {
		return fmt.Errorf("%s %s: its CRD drops a route's mirrors: upgrade Istio, or leave out setMirrorRoute", VirtualServiceKind.Name, ref.Name)
	}
	return err
}

func isAllStable(plan traffic.Plan) bool {
	return plan.Stable.Weight == traffic.Full && len(plan.Routes) == 0
}

func countMirrors(virtualService *unstructured.Unstructured) (count int) {
	for _, route := range borrowed.List(borrowed.Child(virtualService.Object, "spec"), "http") {
		count += len(borrowed.List(route, "mirrors"))
	}
	return count
}
