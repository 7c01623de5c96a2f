package traffic

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Router carries out Plans for one Rollout. It is built anew from the spec on every pass.
type Router interface {
	// Validate checks the router's own settings, which stand at path, and refuses needs that it cannot meet.
	Validate(path *field.Path, needs Needs) field.ErrorList
	// Read returns what the route objects say now.
	Read(store Store) (Observed, error)
	// Write makes the route objects say plan. It makes no request if they already do.
	Write(ctx context.Context, store Store, plan Plan) error
}

// Needs lists what a Rollout will ask of its router, each with the field that asks.
type Needs struct {
	Headers []Need[HeaderRoute]
	Mirrors []Need[MirrorRoute]
	Weights []Need[Weight]
	// Stickiness is nil unless it is needed.
	Stickiness *field.Path
}

// Need is a value of the spec and its place there.
type Need[T any] struct {
	Value T
	Path  *field.Path
}

// Observed is what a router's objects say.
type Observed struct {
	// Split is the weights by Service or subset. It is nil if the object is missing or holds no
	// readable weights, and for a router that cannot be read back.
	Split Split
	// Subsets maps each fixed name to the hash that it selects, for a router that selects revisions
	// itself instead of through Services. It is nil otherwise.
	Subsets map[string]string
}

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
	// For a Borrowed object it is an edited copy of Existing.
	GenerateUpdated func() (Object, error)
	// Borrowed marks an object of the user's, which is never created, deleted or given an owner.
	Borrowed bool
}

// Delete returns the change that removes a child.
func Delete(kind *Kind, existing Object) Change {
	return Change{Kind: kind, Existing: existing, GenerateUpdated: func() (Object, error) { return nil, nil }}
}
