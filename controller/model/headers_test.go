package model

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func testers() *traffic.HeaderRoute {
	return &traffic.HeaderRoute{Name: "testers", Match: []traffic.HeaderMatch{{HeaderName: "Tester", HeaderValue: traffic.StringMatch{Exact: "yes"}}}}
}

// guardsTesters reports whether a guarded header route has requests, beside a good stable that has some too.
func (s *simulation) guardsTesters() bool {
	rollout := s.Rollout()
	stable, latest := "shop-"+rollout.Status.StableRS, "shop-"+rollout.Status.CurrentPodHash
	return rollout.Spec.Guard != nil && !rollout.Status.PromoteFull && s.headerRate(latest) > 0 && s.splitRate(stable) > 0 && !isBad(s.imageOf(stable))
}

func (s *simulation) imageOf(service string) string {
	if service == "shop-"+v1alpha1.TakenOver {
		return "old"
	}
	return s.templateOf(service).Spec.Containers[0].Image
}

// failTesters holds a pause to P12: a failed check withdraws a revision that has no weight, too.
func (s *simulation) failTesters() {
	latest := s.imageOf("shop-" + s.Rollout().Status.CurrentPodHash)
	s.Failing = func(image string) bool { return image == latest }
	for range 10 {
		s.Run(time.Second)
	}
	s.Failing = isBad
	require(s.Rollout().Status.Abort && len(s.served.byHeader) == 0, "P12: a header route has failed every request for 10 s: %s", s.Rollout().Status.Message)
}

// Only one history in fifty begins with a guarded header route that has requests, so this picks those out.
func TestPromisesHoldInHistoriesWithGuardedHeaderRoutes(t *testing.T) {
	for seed, left := uint64(1_000_000), 40; left > 0; seed++ {
		s := &simulation{rand: rand.New(rand.NewPCG(seed, 1))}
		s.newCluster()
		made := s.Rollout().Spec
		if made.Guard == nil || made.Strategy.Canary == nil || s.HeaderRequestsPerSecond == 0 || s.RequestsPerSecond == 0 ||
			len(made.Strategy.Canary.Steps) == 0 || made.Strategy.Canary.Steps[0].SetHeaderRoute == nil {
			continue
		}
		left--
		if _, problem := simulate(seed); problem != "" {
			t.Errorf("-run Random -seed=%d -histories=1: %s", seed, problem)
		}
	}
}
