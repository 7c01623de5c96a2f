package model

import (
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/traffic"
)

func testers() *traffic.HeaderRoute {
	return &traffic.HeaderRoute{Name: "testers", Match: []traffic.HeaderMatch{{HeaderName: "Tester", HeaderValue: traffic.StringMatch{Exact: "yes"}}}}
}

// failsTesters reports whether a guarded header route leads requests to a bad revision, beside a good stable that has requests too.
func (s *simulation) failsTesters() bool {
	rollout := s.Rollout()
	bad := func(service string) bool {
		template := s.templateOf(service)
		return template != nil && isBad(template.Spec.Containers[0].Image)
	}
	stable := "shop-" + rollout.Status.StableRS
	return rollout.Spec.Guard != nil && !rollout.Status.PromoteFull && s.HeaderRequestsPerSecond > 0 && s.splitRate(stable) > 0 && !bad(stable) &&
		slices.ContainsFunc(s.served.byHeader, bad)
}

// expectTestersRelieved holds a pause to P12: a failed check withdraws a revision that has no weight, too.
func (s *simulation) expectTestersRelieved() {
	for range 10 {
		s.Run(time.Second)
	}
	require(s.Rollout().Status.Abort && len(s.served.byHeader) == 0, "P12: a header route has failed every request for 10 s: %s", s.Rollout().Status.Message)
}
