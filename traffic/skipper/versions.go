package skipper

import (
	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// TrialMarker asks whether a Skipper has the filter that ends each of Ballast's routes. Skipper does not tell its version.
var TrialMarker = &eskip.Filter{Name: layout.MarkerFilter, Args: []any{"ballast-trial"}}

// Advice for a Skipper that is too old.
const (
	CheckVersion   = "it lacks the filter comment(), so it would drop all of Ballast's routes: upgrade it to v0.19.45 or later, and do not disable that filter"
	CheckAlgorithm = "weightedRoundRobin needs Skipper v0.27.27, and leastRequests v0.27.53"
)
