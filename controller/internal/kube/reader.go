package kube

import (
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Reader is one owner's standing interest in the cluster. It is woken when anything changes that its
// last pass read. One pass at a time uses it.
type Reader struct {
	cluster *Cluster
	wake    func()
	// owner is the namespace and the label of its children.
	owner atomic.Pointer[types.NamespacedName]

	subscriptions []subscription
	// unsure lists objects whose last write may or may not have happened.
	unsure []objectRef
}

type subscription struct {
	watch *watch
	group types.NamespacedName
	used  bool
}

type objectRef struct {
	kind *k8s.Kind
	types.NamespacedName
}

// NewReader returns a Reader, which must be closed. wake must not block.
func (c *Cluster) NewReader(wake func()) *Reader {
	return &Reader{cluster: c, wake: wake}
}

// Close ends all of the reader's interests.
func (r *Reader) Close() {
	for i := range r.subscriptions {
		r.subscriptions[i].used = false
	}
	r.sweep()
}

// sweep ends the interests that no read has renewed since the last sweep.
func (r *Reader) sweep() {
	r.subscriptions = slices.DeleteFunc(r.subscriptions, func(s subscription) bool {
		if !s.used {
			r.unsubscribe(s)
		}
		return !s.used
	})
	for i := range r.subscriptions {
		r.subscriptions[i].used = false
	}
}

func (r *Reader) subscribe(scope scope, group types.NamespacedName, needed bool) *watch {
	for i := range r.subscriptions {
		if s := &r.subscriptions[i]; s.watch.scope == scope && s.group == group && !s.watch.failed() {
			s.used = true
			return s.watch
		}
	}
	r.cluster.mu.Lock()
	defer r.cluster.mu.Unlock()
	w := r.cluster.watchOf(scope, needed)
	if !w.failed() {
		w.mu.Lock()
		w.readers[group] = append(w.readers[group], r)
		w.mu.Unlock()
		r.subscriptions = append(r.subscriptions, subscription{w, group, true})
	}
	return w
}

func (r *Reader) unsubscribe(s subscription) {
	r.cluster.mu.Lock()
	defer r.cluster.mu.Unlock()
	w := s.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.readers[s.group] = slices.DeleteFunc(w.readers[s.group], func(other *Reader) bool { return other == r }); len(w.readers[s.group]) == 0 {
		delete(w.readers, s.group)
	}
	if len(w.readers) == 0 && !w.lasting() && r.cluster.watches[w.scope] == w {
		w.stop()
		delete(r.cluster.watches, w.scope)
	}
}
