// Package smi sets the weights of a TrafficSplit of the user's.
package smi

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/internal/check"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Kinds are the versions of TrafficSplit whose weights are numbers. Meshes differ in which they serve.
var Kinds = map[string]*k8s.Kind{"v1alpha2": kind("v1alpha2"), "v1alpha3": kind("v1alpha3"), "v1alpha4": kind("v1alpha4")}

func kind(version string) *k8s.Kind {
	return &k8s.Kind{
		Name:     "TrafficSplit",
		Resource: schema.GroupVersionResource{Group: "split.smi-spec.io", Version: version, Resource: "trafficsplits"},
	}
}

type router struct {
	spec    traffic.SMISpec
	subject traffic.Subject
}

// New returns the router of one Rollout.
func New(spec traffic.SMISpec, subject traffic.Subject) traffic.Router {
	spec.TrafficSplitName = cmp.Or(spec.TrafficSplitName, subject.Name)
	spec.Version = cmp.Or(spec.Version, "v1alpha2")
	return router{spec, subject}
}

func (r router) Validate(path *field.Path, needs traffic.Needs) field.ErrorList {
	errs := needs.RefuseStickiness()
	if name := r.spec.TrafficSplitName; name != r.subject.Name {
		errs = append(errs, check.Names(k8s.Field[string]{Value: name, Path: path.Child("trafficSplitName")})...)
	}
	if Kinds[r.spec.Version] == nil {
		errs = append(errs, field.Invalid(path.Child("version"), r.spec.Version, "use v1alpha2, v1alpha3 or v1alpha4"))
	}
	const onlyWeights = "an SMI TrafficSplit has only weights: remove the step, or use another router"
	return slices.Concat(errs, check.Forbidden(needs.Headers, onlyWeights), check.Forbidden(needs.Mirrors, onlyWeights))
}

func (r router) Read(store k8s.Store) (traffic.Observed, error) {
	object, err := borrowed.Get(store, Kinds[r.spec.Version], r.spec.TrafficSplitName)
	if err != nil || object == nil {
		return traffic.Observed{}, err
	}
	backends, destinations, err := r.backends(object)
	if err != nil {
		return traffic.Observed{}, nil // Write says what is wrong.
	}
	return traffic.Observed{Split: destinations.Read(backends)}, nil
}

func (r router) Write(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	if err := plan.CheckRoutes(); err != nil {
		return err
	}
	return borrowed.Edit(ctx, store, Kinds[r.spec.Version], r.spec.TrafficSplitName, func(object *unstructured.Unstructured) error {
		backends, destinations, err := r.backends(object)
		if err != nil {
			return err
		}
		if backends, err = destinations.Write(backends, plan); err != nil {
			return err
		}
		borrowed.SetList(borrowed.Child(object.Object, "spec"), "backends", backends)
		borrowed.Ledger{Services: borrowed.Additional(plan)}.Save(object, r.subject.Name)
		return nil
	})
}

func (r router) backends(object *unstructured.Unstructured) ([]borrowed.Fields, borrowed.Destinations, error) {
	ledger, err := borrowed.ReadLedger(object, r.subject.Name)
	destinations := borrowed.Destinations{
		Fixed: r.subject.Services,
		Added: ledger.Services,
		Name:  func(entry borrowed.Fields) string { return borrowed.Text(entry, "service") },
		Retarget: func(entry borrowed.Fields, service string) error {
			entry["service"] = service
			return nil
		},
	}
	spec := borrowed.Child(object.Object, "spec")
	backends := borrowed.List(spec, "backends")
	if root := borrowed.Text(spec, "service"); r.spec.RootService != "" && root != r.spec.RootService {
		err = fmt.Errorf("it splits the Service %s, but rootService is %s: make them agree", root, r.spec.RootService)
	} else if !destinations.HasBoth(backends) {
		err = fmt.Errorf("spec.backends must list both %s and %s", r.subject.Services[0], r.subject.Services[1])
	}
	return backends, destinations, err
}
