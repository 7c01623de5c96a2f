// Package owned names, writes and finds the route objects that a Rollout owns: a main one, named
// after the Rollout, and any number of extras.
package owned

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// These hold the settings that an object was made from, and the Rollout's annotations that were copied to it,
// for when the Rollout has others. The second is only there if the operator has any copied.
const (
	SpecAnnotation   = "ballast.dev/route-spec"
	SyncedAnnotation = "ballast.dev/route-synced"
)

// CanaryAnnotation marks a canary Ingress for nginx, which is a child like Skipper's but none of its routes.
// It names the stable Service, which gets the requests that the canary Ingress leaves.
const CanaryAnnotation = "ballast.dev/canary-of"

// IsCanary reports whether an object has that mark.
func IsCanary(object k8s.Object) bool { return object.GetAnnotations()[CanaryAnnotation] != "" }

// ErrNoBackends refuses a plan that Skipper would answer with 404s.
var ErrNoBackends = errors.New("the plan gives no revision any weight")

// ExtraPrefix begins the names of a Rollout's extra objects, and of no other's.
func ExtraPrefix(rollout string) string {
	// A dot may not stand beside a dash, and the cut could leave one there.
	return strings.ReplaceAll(rollout[:min(len(rollout), 36)], ".", "-") + "-" + layout.Digest(rollout)[:8] + "-"
}

// ExtraName returns a name of at most 63 characters for the object that has a role for some purpose.
func ExtraName(rollout string, role layout.Role, purpose ...string) string {
	return ExtraPrefix(rollout) + string(role) + "-" + layout.Digest(purpose...)[:10]
}

// HasRole reports whether an object has the name of a Rollout's extra object for a role.
func HasRole(object k8s.Object, rollout string, role layout.Role) bool {
	return strings.HasPrefix(object.GetName(), ExtraPrefix(rollout)+string(role))
}

// Annotations returns the user's annotations. Those in the router's settings win.
func Annotations(metadata traffic.Metadata, synced map[string]string) map[string]string {
	annotations := map[string]string{}
	maps.Copy(annotations, synced)
	maps.Copy(annotations, metadata.Annotations)
	return annotations
}

// Meta returns the metadata of a route object. spec is the router's settings in JSON.
func Meta(name string, metadata traffic.Metadata, synced map[string]string, spec string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: name, Labels: maps.Clone(metadata.Labels), Annotations: Annotations(metadata, synced)}
	Record(&meta, spec, synced)
	return meta
}

// Record notes on an object which settings serve.
func Record(meta *metav1.ObjectMeta, spec string, synced map[string]string) {
	if meta.Annotations[SpecAnnotation] = spec; synced != nil {
		meta.Annotations[SyncedAnnotation] = k8s.JSON(synced)
	}
}

// SetProtocol makes Skipper speak to an object's Services as a revision needs it. With "" the user's annotation stands.
func SetProtocol(object k8s.Object, protocol string) {
	annotations := object.GetAnnotations()
	if protocol != "" && protocol != cmp.Or(annotations[traffic.ProtocolAnnotation], traffic.DefaultProtocol) {
		annotations[traffic.ProtocolAnnotation] = protocol
	}
}

// Objects are a Rollout's objects of one kind, as they were when listed.
type Objects struct {
	store k8s.Store
	kind  *k8s.Kind
	All   []k8s.Object
}

// List returns the objects that serve.
func List(store k8s.Store, kind *k8s.Kind) (Objects, error) {
	objects, err := ListWithTrials(store, kind)
	if slices.ContainsFunc(objects.All, IsTrial) {
		objects.All = slices.DeleteFunc(slices.Clone(objects.All), IsTrial)
	}
	return objects, err
}

// ListWithTrials returns all objects that are for Skipper.
func ListWithTrials(store k8s.Store, kind *k8s.Kind) (Objects, error) {
	all, err := store.Owned(kind)
	if slices.ContainsFunc(all, IsCanary) {
		all = slices.DeleteFunc(slices.Clone(all), IsCanary)
	}
	return Objects{store: store, kind: kind, All: all}, err
}

// Get returns an object, or nil.
func (o Objects) Get(name string) k8s.Object {
	if i := slices.IndexFunc(o.All, func(object k8s.Object) bool { return object.GetName() == name }); i >= 0 {
		return o.All[i]
	}
	return nil
}

// Write creates or updates each object, even if an earlier one fails.
func (o Objects) Write(ctx context.Context, objects ...k8s.Object) error {
	var errs []error
	for _, object := range objects {
		errs = append(errs, o.store.Write(ctx, k8s.Change{
			Kind:            o.kind,
			Existing:        o.Get(object.GetName()),
			GenerateUpdated: func() (k8s.Object, error) { return object, nil },
		}))
	}
	return errors.Join(errs...)
}

// Except returns the objects whose names are not among those of the others.
func (o Objects) Except(others ...k8s.Object) []k8s.Object {
	wanted := Objects{All: others}
	return slices.DeleteFunc(slices.Clone(o.All), func(object k8s.Object) bool { return wanted.Get(object.GetName()) != nil })
}

// Delete removes each object, even if an earlier one fails.
func (o Objects) Delete(ctx context.Context, objects ...k8s.Object) error {
	var errs []error
	for _, object := range objects {
		errs = append(errs, o.store.Write(ctx, k8s.Delete(o.kind, object)))
	}
	return errors.Join(errs...)
}

// SpecOf returns the settings that an object was made from, or nil if they cannot be read.
func SpecOf[Spec any](object k8s.Object) *Spec {
	var spec *Spec
	if json.Unmarshal([]byte(object.GetAnnotations()[SpecAnnotation]), &spec) != nil {
		return nil
	}
	return spec
}

// Settings are what a router makes its objects from.
type Settings[Spec any] struct {
	Spec   *Spec
	Synced map[string]string
}

// LiveSettings returns what a Rollout's objects were made from, with a nil Spec if it has none. A beacon knows too, so a
// route that is deleted during a trial comes back as it served. Settings that are not valid have been damaged.
func LiveSettings[Spec any](store k8s.Store, kind *k8s.Kind, rollout string, wanted Settings[Spec], valid func(*Spec) bool) (Settings[Spec], error) {
	objects, err := ListWithTrials(store, kind)
	if err != nil || len(objects.All) == 0 {
		return Settings[Spec]{}, err
	}
	candidates := objects.All
	if main := objects.Get(rollout); main != nil {
		candidates = slices.Concat([]k8s.Object{main}, candidates)
	}
	for _, object := range candidates {
		annotations, live := object.GetAnnotations(), wanted
		if wanted.Spec == nil || annotations[SpecAnnotation] != k8s.JSON(wanted.Spec) {
			if live.Spec = SpecOf[Spec](object); live.Spec == nil || !valid(live.Spec) {
				continue
			}
		}
		var synced map[string]string
		if text := annotations[SyncedAnnotation]; text != "" && json.Unmarshal([]byte(text), &synced) == nil {
			live.Synced = synced
		}
		return live, nil
	}
	if i := slices.IndexFunc(candidates, func(object k8s.Object) bool { return !IsTrial(object) }); i >= 0 {
		err = fmt.Errorf("%s %s has no readable annotation %s, so its weights cannot be kept up: delete it once its successor serves", kind.Name, candidates[i].GetName(), SpecAnnotation)
	}
	return Settings[Spec]{}, err
}
