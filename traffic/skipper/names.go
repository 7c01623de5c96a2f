package skipper

import (
	"errors"
	"strings"

	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// IsRouteName reports whether one of a Rollout's Ingresses or RouteGroups could have a name.
func IsRouteName(rollout, name string) bool {
	return name == rollout || strings.HasPrefix(name, owned.ExtraPrefix(rollout))
}

// MainName is what a Rollout's main object of a kind is called. That is the Rollout's name, unless it took over from a route of that name.
func MainName(store k8s.Store, kind *k8s.Kind, rollout string, takesOver bool) (string, error) {
	existing, err := owned.List(store, kind)
	if err != nil || existing.Get(rollout) != nil || (len(existing.All) == 0 && !takesOver) {
		return rollout, err
	}
	spare := owned.ExtraPrefix(rollout) + "main"
	if existing.Get(spare) != nil {
		return spare, nil
	}
	if !takesOver {
		return rollout, nil
	}
	// A cluster that lacks the kind is told so when its objects are read.
	other, err := store.Named(kind, rollout)
	if errors.Is(err, k8s.ErrRead) {
		return rollout, err
	}
	if other != nil {
		return spare, nil
	}
	return rollout, nil
}
