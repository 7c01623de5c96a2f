package controller

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// hostIndex finds the Rollouts whose routes name a host, whichever controller they belong to.
type hostIndex struct {
	mu        sync.RWMutex
	byHost    map[string][]types.NamespacedName
	byRollout map[types.NamespacedName]indexed
}

type indexed struct {
	hosts      []string
	generation int64
}

func newHostIndex() *hostIndex {
	return &hostIndex{byHost: map[string][]types.NamespacedName{}, byRollout: map[types.NamespacedName]indexed{}}
}

// update takes in a Rollout, or nil for one that is gone. If its spec is new, it returns the others that this may concern.
func (x *hostIndex) update(key types.NamespacedName, rollout *v1alpha1.Rollout) []types.NamespacedName {
	var is indexed
	if rollout != nil && rollout.DeletionTimestamp == nil {
		is = indexed{spec.Hosts(&rollout.Spec), rollout.Generation}
	}
	x.mu.Lock()
	was := x.byRollout[key]
	if was.generation == is.generation && slices.Equal(was.hosts, is.hosts) {
		x.mu.Unlock()
		return nil
	}
	for _, host := range was.hosts {
		if x.byHost[host] = slices.DeleteFunc(x.byHost[host], func(other types.NamespacedName) bool { return other == key }); len(x.byHost[host]) == 0 {
			delete(x.byHost, host)
		}
	}
	delete(x.byRollout, key)
	for _, host := range is.hosts {
		x.byHost[host], x.byRollout[key] = append(x.byHost[host], key), is
	}
	x.mu.Unlock()
	return x.others(key, slices.Concat(was.hosts, is.hosts))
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
