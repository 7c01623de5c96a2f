package dashboard

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/clock"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const listTimeout = 30 * time.Second

// store holds the last known Rollouts of every cluster.
type store struct {
	clusters []*followed

	mu sync.RWMutex
	// sorted is in the order of byName, so that no page has to sort the fleet.
	sorted  []*rollout
	changed chan struct{} // closed and replaced at each change
}

// followed is a Cluster with what is known of it, which store.mu guards.
type followed struct {
	Cluster
	link link
	// namespaces counts the Rollouts in each that has some.
	namespaces map[string]int
}

// link is the state of the connection to a cluster.
type link struct {
	Cluster string
	// Listed is true once its Rollouts have been read.
	Listed bool
	// Problem says why they cannot be read now, and Since when that began.
	Problem string
	Since   time.Time
	// Unreviewed says why it is not known what the viewer may see there.
	Unreviewed string
}

// Live reports whether what is known of the cluster is current.
func (l link) Live() bool { return l.Listed && l.Problem == "" && l.Unreviewed == "" }

func newStore(clusters []Cluster) *store {
	s := &store{changed: make(chan struct{})}
	for _, cluster := range clusters {
		s.clusters = append(s.clusters, &followed{Cluster: cluster, link: link{Cluster: cluster.Name}})
	}
	return s
}

// follow keeps one cluster current until ctx ends. It is not an informer, because an informer retries a
// lost watch in silence, and a page must say when it is out of date.
func (s *store) follow(ctx context.Context, c *followed, explain func(error) error) {
	backoff := wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: 10, Cap: 8 * time.Second}
	pause := backoff.DelayWithReset(clock.RealClock{}, time.Minute)
	_ = pause.Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		if err := s.listAndWatch(ctx, c); err != nil && ctx.Err() == nil {
			s.change(func() {
				if c.link.Problem == "" {
					c.link.Since = time.Now()
				}
				c.link.Problem = explain(err).Error()
			})
		}
		return false, nil
	})
}

func (s *store) listAndWatch(ctx context.Context, c *followed) error {
	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := c.Rollouts.List(listCtx, metav1.ListOptions{})
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("no answer within " + listTimeout.String())
	} else if err != nil {
		return err
	}
	// The watch opens first, so that a user who may list but not watch is never told that a page is live.
	watcher, err := c.Rollouts.Watch(ctx, metav1.ListOptions{ResourceVersion: list.ResourceVersion})
	if err != nil {
		return err
	}
	defer watcher.Stop()

	rollouts, namespaces := make([]*rollout, len(list.Items)), map[string]int{}
	for i, item := range list.Items {
		rollouts[i] = newRollout(c.Name, &item)
		namespaces[item.Namespace]++
	}
	s.change(func() {
		s.sorted = append(slices.DeleteFunc(s.sorted, func(r *rollout) bool { return r.Cluster == c.Name }), rollouts...)
		slices.SortFunc(s.sorted, func(a, b *rollout) int { return byName(a, b.key) })
		c.namespaces, c.link = namespaces, link{Cluster: c.Name, Listed: true}
	})

	for event := range watcher.ResultChan() {
		r, ok := event.Object.(*v1alpha1.Rollout)
		switch {
		case !ok:
			// An expired or broken watch is no outage unless the next list fails too.
			return nil
		case event.Type == watch.Deleted:
			s.change(func() { s.remove(c, key{c.Name, r.Namespace, r.Name}) })
		default:
			shown := newRollout(c.Name, r)
			s.change(func() { s.put(c, shown) })
		}
	}
	return nil
}

// key names a Rollout.
type key struct{ cluster, namespace, name string }

func byName(r *rollout, k key) int {
	return cmp.Or(strings.Compare(r.key.name, k.name), strings.Compare(r.key.namespace, k.namespace), strings.Compare(r.key.cluster, k.cluster))
}

func (s *store) put(c *followed, r *rollout) {
	i, found := slices.BinarySearchFunc(s.sorted, r.key, byName)
	if found {
		s.sorted[i] = r
		return
	}
	s.sorted = slices.Insert(s.sorted, i, r)
	c.namespaces[r.Namespace]++
}

func (s *store) remove(c *followed, k key) {
	if i, found := slices.BinarySearchFunc(s.sorted, k, byName); found {
		s.sorted = slices.Delete(s.sorted, i, i+1)
		if c.namespaces[k.namespace]--; c.namespaces[k.namespace] == 0 {
			delete(c.namespaces, k.namespace)
		}
	}
}

func (s *store) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
	close(s.changed)
	s.changed = make(chan struct{})
}

// nextChange returns a channel that is closed at the next change.
func (s *store) nextChange() <-chan struct{} {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.changed
}

// all returns a copy, sorted by name.
func (s *store) all() []*rollout {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Clone(s.sorted)
}

func (s *store) namespaces(c *followed) []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Keys(c.namespaces))
}

func (s *store) link(c *followed) link {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return c.link
}

// cluster returns nil for a name that is not followed.
func (s *store) cluster(name string) *followed {
	if i := slices.IndexFunc(s.clusters, func(c *followed) bool { return c.Name == name }); i >= 0 {
		return s.clusters[i]
	}
	return nil
}

// get returns nil for a Rollout that is not known.
func (s *store) get(k key) *rollout {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if i, found := slices.BinarySearchFunc(s.sorted, k, byName); found {
		return s.sorted[i]
	}
	return nil
}
