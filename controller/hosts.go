package controller

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// hostIndex finds the Rollouts whose routes name a host, whichever controller they belong to.
type hostIndex struct {
	mu        sync.RWMutex
	byHost    map[string][]types.NamespacedName
	byRollout map[types.NamespacedName]indexed
}

// indexed is the hosts that one generation of a spec names, and those that its last pass has told of.
type indexed struct {
	named, served []string
	generation    int64
	reach         traffic.Reach
}

func (i indexed) hosts() []string { return slices.Concat(i.named, i.served) }

// withSpecOf is the update for a Rollout, or for nil if it is gone.
func withSpecOf(rollout *v1alpha1.Rollout, options spec.Options) func(*indexed) {
	return func(entry *indexed) {
		if entry.named, entry.generation = nil, 0; rollout != nil {
			entry.named, entry.generation = append(spec.Hosts(&rollout.Spec), options.ShortHosts(rollout)...), rollout.Generation
			entry.reach = spec.Reach(rollout)
		}
	}
}

func newHostIndex() *hostIndex {
	return &hostIndex{byHost: map[string][]types.NamespacedName{}, byRollout: map[types.NamespacedName]indexed{}}
}

// update changes a Rollout's entry. If that is news, it returns the others that it may concern.
func (x *hostIndex) update(key types.NamespacedName, change func(*indexed)) []types.NamespacedName {
	x.mu.Lock()
	was := x.byRollout[key]
	is := was
	if change(&is); was.generation == is.generation && was.reach == is.reach && slices.Equal(was.named, is.named) && slices.Equal(was.served, is.served) {
		x.mu.Unlock()
		return nil
	}
	for _, host := range was.hosts() {
		if x.byHost[host] = slices.DeleteFunc(x.byHost[host], func(other types.NamespacedName) bool { return other == key }); len(x.byHost[host]) == 0 {
			delete(x.byHost, host)
		}
	}
	delete(x.byRollout, key)
	for _, host := range is.hosts() {
		if x.byRollout[key] = is; !slices.Contains(x.byHost[host], key) {
			x.byHost[host] = append(x.byHost[host], key)
		}
	}
	x.mu.Unlock()
	return x.others(key, slices.Concat(was.hosts(), is.hosts()))
}

func (x *hostIndex) others(key types.NamespacedName, hosts []string) (found []types.NamespacedName) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	for _, host := range hosts {
		for _, other := range x.byHost[host] {
			if other != key {
				found = append(found, other)
			}
		}
	}
	slices.SortFunc(found, func(a, b types.NamespacedName) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(found)
}
