// Package owned names, writes and finds the route objects that a Rollout owns: a main one, named
// after the Rollout, and any number of extras.
package owned

import (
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

// SpecAnnotation holds the settings that an object was made from, for when the Rollout no longer does.
const SpecAnnotation = "ballast.dev/route-spec"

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
	meta.Annotations[SpecAnnotation] = spec
	return meta
}

// Objects are a Rollout's objects of one kind, as they were when listed.
type Objects struct {
	store k8s.Store
	kind  *k8s.Kind
	All   []k8s.Object
}

// List reads the store.
func List(store k8s.Store, kind *k8s.Kind) (Objects, error) {
	all, err := store.Owned(kind)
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

// StoredSpec returns the settings that a Rollout's objects were made from, or nil if it has none.
// Settings that are not valid any more have been damaged, and would take the routes that serve with them.
func StoredSpec[Spec any](store k8s.Store, kind *k8s.Kind, rollout string, valid func(*Spec) bool) (*Spec, error) {
	objects, err := List(store, kind)
	if err != nil || len(objects.All) == 0 {
		return nil, err
	}
	candidates := objects.All
	if main := objects.Get(rollout); main != nil {
		candidates = slices.Concat([]k8s.Object{main}, candidates)
	}
	for _, object := range candidates {
		if spec := SpecOf[Spec](object); spec != nil && valid(spec) {
			return spec, nil
		}
	}
	return nil, fmt.Errorf("%s %s has no readable annotation %s, so its weights cannot be kept up: delete it once its successor serves",
		kind.Name, candidates[0].GetName(), SpecAnnotation)
}
