// Package storetest is an in-memory k8s.Store for the routers' tests.
package storetest

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// owner is the Rollout of FixedPlan.
var owner = k8s.Owner{
	Object: &metav1.ObjectMeta{Namespace: "prod", Name: "shop", UID: "shop-uid"},
	Kind:   &k8s.Kind{Name: "Rollout", Resource: schema.GroupVersionResource{Group: "ballast.dev", Version: "v1alpha1", Resource: "rollouts"}},
	Labels: labels.Set{k8s.OwnPrefix + "rollout": "shop"},
}

// Store holds one Rollout's objects. The zero value is empty and ready to use.
type Store struct {
	// Writes counts the changes that would have been requests.
	Writes int
	// BeforeWrite, if set, runs before each such change, and may refuse it.
	BeforeWrite func(k8s.Change) error
	// AfterWrite, if set, runs after each such change.
	AfterWrite func()

	owned, borrowed objects
}

type objects map[*k8s.Kind]map[string]k8s.Object

func (o *objects) put(kind *k8s.Kind, object k8s.Object) {
	if *o == nil {
		*o = objects{}
	}
	if (*o)[kind] == nil {
		(*o)[kind] = map[string]k8s.Object{}
	}
	(*o)[kind][object.GetName()] = object.DeepCopyObject().(k8s.Object)
}

// Put adds or replaces an object of the user's.
func (s *Store) Put(kind *k8s.Kind, object k8s.Object) { s.borrowed.put(kind, object) }

// PutOwned adds or replaces a child of the Rollout.
func (s *Store) PutOwned(kind *k8s.Kind, object k8s.Object) { s.owned.put(kind, object) }

// Owned returns the children of a kind, by name.
func (s *Store) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	var children []k8s.Object
	for _, name := range slices.Sorted(maps.Keys(s.owned[kind])) {
		children = append(children, s.owned[kind][name])
	}
	return children, nil
}

// Named returns an object that was Put, or nil.
func (s *Store) Named(kind *k8s.Kind, name string) (k8s.Object, error) {
	return s.borrowed[kind][name], nil
}

// Write carries out a change, merged as the controller merges it. Like the API server, it refuses one
// that is based on an outdated object.
func (s *Store) Write(_ context.Context, change k8s.Change) error {
	if change.PatchOnly && change.Existing == nil {
		return fmt.Errorf("a borrowed %s cannot be created", change.Kind.Name)
	}
	updated, differs, err := k8s.Resolve(owner, change)
	if err != nil {
		return err
	}
	if change.PatchOnly && updated == nil {
		return fmt.Errorf("a borrowed %s cannot be deleted", change.Kind.Name)
	}
	if !differs {
		return nil
	}
	target, subject := &s.owned, change.Existing
	if change.PatchOnly {
		target = &s.borrowed
	}
	if subject == nil {
		subject = updated
	}
	current := (*target)[change.Kind][subject.GetName()]
	adopted := current == nil && change.Adopts()
	if adopted {
		current = s.borrowed[change.Kind][subject.GetName()]
	} else if change.Existing == nil && s.borrowed[change.Kind][subject.GetName()] != nil {
		return &k8s.NotOwnedError{Kind: change.Kind, Name: subject.GetName()}
	}
	if !equality.Semantic.DeepEqual(current, change.Existing) {
		return fmt.Errorf("%s %s is not as the change expects", change.Kind.Name, subject.GetName())
	}
	if s.BeforeWrite != nil {
		if err := s.BeforeWrite(change); err != nil {
			return err
		}
	}
	if adopted {
		delete(s.borrowed[change.Kind], subject.GetName())
	}
	if updated == nil {
		delete((*target)[change.Kind], subject.GetName())
	} else {
		target.put(change.Kind, updated)
	}
	s.Writes++
	if s.AfterWrite != nil {
		s.AfterWrite()
	}
	return nil
}
