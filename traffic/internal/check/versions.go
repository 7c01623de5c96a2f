package check

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// ForwardBackend is a type of backend from Skipper v0.22.119 on.
const ForwardBackend = "forward"

// newerAlgorithms came with Skipper v0.27.27 and v0.27.53.
var newerAlgorithms = []string{"weightedRoundRobin", "leastRequests"}

// Newer lists an algorithm or a type of backend if an older Skipper would drop the route for it.
func Newer(path *field.Path, name string) []k8s.Field[string] {
	if name == ForwardBackend || slices.Contains(newerAlgorithms, name) {
		return []k8s.Field[string]{{Value: name, Path: path}}
	}
	return nil
}
