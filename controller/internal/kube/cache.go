package kube

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// These are the controller's own reads. A pass reads through a View, which also wakes it when what it has read changes.

// Cache is all objects of one kind, for the loop that works on them.
type Cache struct {
	watch *watch
}

// WatchAll caches a kind, and returns once it has been listed. onChange hears of every object that the
// list and then the watch bring, with nil for one that was not there before or is gone. It must not block.
func (c *Cluster) WatchAll(ctx context.Context, kind *k8s.Kind, onChange func(before, after k8s.Object)) (*Cache, error) {
	c.mu.Lock()
	w := c.startWatch(scope{kind: kind, namespace: c.namespace}, k8s.Object.GetName, onChange)
	c.mu.Unlock()
	return &Cache{w}, w.wait(ctx)
}

// Get returns an object, or nil.
func (c *Cache) Get(key types.NamespacedName) k8s.Object {
	c.watch.mu.RLock()
	defer c.watch.mu.RUnlock()
	return c.watch.objects[key]
}

// List returns all objects, in no order.
func (c *Cache) List() []k8s.Object {
	c.watch.mu.RLock()
	defer c.watch.mu.RUnlock()
	return slices.Collect(maps.Values(c.watch.objects))
}

// Cached returns all objects of a kind without namespaces, if some reader watches them. It starts no watch and waits for none.
func (c *Cluster) Cached(kind *k8s.Kind) []k8s.Object {
	if cached := c.cacheOf(scope{kind: kind}); cached != nil {
		return cached.List()
	}
	return nil
}

// CachedChild is like Cached, for one child of a Rollout. It returns nil if there is none.
func (c *Cluster) CachedChild(kind *k8s.Kind, name types.NamespacedName) k8s.Object {
	if cached := c.cacheOf(scope{kind: kind, namespace: c.namespace, labels: v1alpha1.RolloutLabel}); cached != nil {
		return cached.Get(name)
	}
	return nil
}

func (c *Cluster) cacheOf(scope scope) *Cache {
	c.mu.Lock()
	defer c.mu.Unlock()
	if w := c.watches[scope]; w != nil {
		return &Cache{w}
	}
	return nil
}

// ControllerOf returns the id of the controller that an object is assigned to.
func ControllerOf(object k8s.Object) string {
	return cmp.Or(object.GetAnnotations()[v1alpha1.ControllerAnnotation], object.GetLabels()[v1alpha1.ArgoInstanceLabel])
}

// Selected returns the objects of a namespace that have some labels, for the controller's own use.
func (c *Cluster) Selected(ctx context.Context, kind *k8s.Kind, namespace string, set labels.Set) ([]k8s.Object, error) {
	return c.read(ctx, scope{kind: kind, namespace: namespace, labels: set.String()})
}

// Named is like Selected, for one object. It returns nil if there is none.
func (c *Cluster) Named(ctx context.Context, kind *k8s.Kind, name types.NamespacedName) (k8s.Object, error) {
	objects, err := c.read(ctx, oneObject(kind, name.Namespace, name.Name))
	return cmp.Or(objects...), err
}

func (c *Cluster) read(ctx context.Context, scope scope) ([]k8s.Object, error) {
	c.mu.Lock()
	w := c.watchOf(scope, true)
	c.mu.Unlock()
	if err := w.wait(ctx); err != nil {
		return nil, err
	}
	return w.group(types.NamespacedName{Namespace: scope.namespace}), nil
}
