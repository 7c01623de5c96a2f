package skipper

import (
	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// VersionCheck is a filter that only a Skipper which is new enough accepts. Skipper does not tell its version.
type VersionCheck struct {
	Filter *eskip.Filter
	Advice string
}

var (
	hasMarker = VersionCheck{
		&eskip.Filter{Name: layout.MarkerFilter, Args: []any{"ballast-trial"}},
		"it lacks the filter comment(), so it would drop all of Ballast's routes: upgrade it to v0.19.45 or later, and do not disable that filter",
	}
	// An older Skipper lists a route to h2c endpoints, and fails its requests. This is the first filter that came after h2c.
	speaksH2C = VersionCheck{
		&eskip.Filter{Name: "lifoWithBody"},
		"it may be too old for the backend protocol h2c, since it lacks the filter lifoWithBody(): upgrade it to v0.27.59 or later, or use another protocol",
	}
)

// VersionChecks returns what a probe has to ask.
func (s Site) VersionChecks() []VersionCheck {
	if s.Protocol == "h2c" {
		return []VersionCheck{hasMarker, speaksH2C}
	}
	return []VersionCheck{hasMarker}
}

// CheckAlgorithm is the advice for a Skipper that is too old for one.
const CheckAlgorithm = "weightedRoundRobin needs Skipper v0.27.27, and leastRequests v0.27.53"
