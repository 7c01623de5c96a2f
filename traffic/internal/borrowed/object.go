// Package borrowed holds what the routers that edit objects of the user's have in common. Custom
// resources stay unstructured, so that fields which Ballast does not know survive.
package borrowed

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Fields is a JSON object.
type Fields = map[string]any

// Get returns an object that must not be changed, or nil if there is none.
func Get(store k8s.Store, kind *k8s.Kind, name string) (*unstructured.Unstructured, error) {
	object, err := store.Named(kind, name)
	if err != nil || object == nil {
		return nil, err
	}
	return object.(*unstructured.Unstructured), nil
}

// Require returns an object that must not be changed, and that must exist.
func Require(store k8s.Store, kind *k8s.Kind, name string) (k8s.Object, error) {
	object, err := store.Named(kind, name)
	if err == nil && object == nil {
		err = fmt.Errorf("%s %s does not exist: create it, or correct its name in strategy.canary.trafficRouting", kind.Name, name)
	}
	return object, err
}

// Edit writes what edit makes of a copy of an object.
func Edit[T k8s.Object](ctx context.Context, store k8s.Store, kind *k8s.Kind, name string, edit func(T) error) error {
	existing, err := Require(store, kind, name)
	if err != nil {
		return err
	}
	updated := existing.DeepCopyObject().(T)
	if err := edit(updated); err != nil {
		return fmt.Errorf("%s %s: %w", kind.Name, name, err)
	}
	return store.Write(ctx, k8s.Change{
		Kind: kind, Existing: existing, PatchOnly: true,
		GenerateUpdated: func() (k8s.Object, error) { return updated, nil },
	})
}

// Child returns the object under a key, or nil. It is not a copy.
func Child(fields Fields, key string) Fields {
	child, _ := fields[key].(Fields)
	return child
}

// Text returns the string under a key, or "".
func Text(fields Fields, key string) string {
	text, _ := fields[key].(string)
	return text
}

// Number returns the whole number under a key.
func Number(fields Fields, key string) (int64, bool) {
	number, ok := fields[key].(int64)
	return number, ok
}

// List returns the objects in the list under a key. They are not copies.
func List(fields Fields, key string) []Fields {
	items, _ := fields[key].([]any)
	list := make([]Fields, 0, len(items))
	for _, item := range items {
		if item, ok := item.(Fields); ok {
			list = append(list, item)
		}
	}
	return list
}

// SetList puts a list under a key, or removes the key if the list is empty.
func SetList(fields Fields, key string, list []Fields) {
	if len(list) == 0 {
		delete(fields, key)
		return
	}
	items := make([]any, len(list))
	for i, item := range list {
		items[i] = item
	}
	fields[key] = items
}

// Copy returns a deep copy.
func Copy(fields Fields) Fields {
	return runtime.DeepCopyJSON(fields)
}
