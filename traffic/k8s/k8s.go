// Package k8s is how core and the routers speak of Kubernetes objects, and of changes to them, without a client.
package k8s

import (
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Object is a Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Kind describes a type of object. Kinds are compared by address.
type Kind struct {
	Name     string
	Resource schema.GroupVersionResource
	// AddToScheme registers the Go types. Without it, objects are *unstructured.Unstructured.
	AddToScheme func(*runtime.Scheme) error
}

// Store is one Rollout's view of the cluster: cached reads and the one writer.
// The objects that it returns are shared and must not be changed.
type Store interface {
	// Owned returns the Rollout's children of a kind, by name.
	Owned(kind *Kind) ([]Object, error)
	// Named returns an object of the user's in the Rollout's namespace, or nil if there is none.
	Named(kind *Kind, name string) (Object, error)
	// Write carries out a change.
	Write(ctx context.Context, change Change) error
}

// Change says what an object is to become.
type Change struct {
	Kind *Kind
	// Existing is nil if the object does not exist.
	Existing Object
	// GenerateUpdated returns the object as it should be, or nil if it should not exist.
	//
	// For a child, its metadata holds only the name and the labels and annotations that Ballast wants.
	// The writer adds the namespace and the owner, keeps what others added, and removes keys that
	// Ballast no longer wants. The rest must equal Existing when nothing is to change, so it includes
	// the API server's defaults. The status is ignored.
	//
	// With PatchOnly it is an edited copy of Existing.
	GenerateUpdated func() (Object, error)
	// PatchOnly changes just what was edited: it creates and deletes nothing, and adds no label or owner.
	// It is for objects of the user's, pods, and children of which the rest stays as it was created.
	PatchOnly bool
}

// Delete returns the change that removes a child.
func Delete(kind *Kind, existing Object) Change {
	return Change{Kind: kind, Existing: existing, GenerateUpdated: func() (Object, error) { return nil, nil }}
}

// Adopts reports whether the change is about a child that has no owner, and so takes it over.
func (c Change) Adopts() bool {
	return !c.PatchOnly && c.Existing != nil && metav1.GetControllerOfNoCopy(c.Existing) == nil
}

// Adopt returns the change that gives a child its owner, and leaves the rest as it is.
func Adopt(kind *Kind, existing Object) Change {
	return Change{Kind: kind, Existing: existing, GenerateUpdated: func() (Object, error) {
		kept, own := existing.DeepCopyObject().(Object), OwnMetadata(existing)
		kept.SetLabels(own.Labels)
		kept.SetAnnotations(own.Annotations)
		return kept, nil
	}}
}

// Patch returns the change that edits a copy of an existing object.
func Patch[T Object](kind *Kind, existing T, edit func(T)) Change {
	return Change{Kind: kind, Existing: existing, PatchOnly: true, GenerateUpdated: func() (Object, error) {
		updated := existing.DeepCopyObject().(T)
		edit(updated)
		return updated, nil
	}}
}

// Field is a value of the spec and its place there.
type Field[T any] struct {
	Value T
	Path  *field.Path
}

// JSON returns the encoding of an API value, which always has one.
func JSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Typed returns objects as their Go type.
func Typed[T Object](objects []Object) []T {
	typed := make([]T, len(objects))
	for i, object := range objects {
		typed[i] = object.(T)
	}
	return typed
}
