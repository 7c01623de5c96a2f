package skipper

import (
	"strings"

	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
)

// IsRouteName reports whether one of a Rollout's Ingresses or RouteGroups could have a name.
func IsRouteName(rollout, name string) bool {
	return name == rollout || strings.HasPrefix(name, owned.ExtraPrefix(rollout))
}
