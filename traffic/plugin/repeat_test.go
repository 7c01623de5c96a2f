package plugin

import (
	"testing"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/plugin/plugintest"
)

func experiment(service string, weight traffic.Weight) traffic.Plan {
	plan := planOf(0)
	plan.Stable.Weight -= weight
	plan.Backends = []traffic.Backend{plan.Stable, {Service: service, Hash: service, Weight: weight}}
	return plan
}

func TestWeightsAreRightAfterAnExperimentChanges(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(0))
	f.fail("SetWeight", plugintest.LikeGatewayAPI)
	for _, step := range []struct {
		name string
		plan traffic.Plan
		want map[string]int32
	}{
		{"it begins", experiment("a", 500), map[string]int32{"stable": 95, "canary": 0, "a": 5}},
		{"it grows", experiment("a", 1000), map[string]int32{"stable": 90, "canary": 0, "a": 10}},
		{"another follows", experiment("b", 2000), map[string]int32{"stable": 80, "canary": 0, "b": 20}},
		{"it ends", planOf(3000), map[string]int32{"stable": 70, "canary": 30}},
	} {
		f.write(step.plan)
		equal(t, step.name, f.state().Weights, step.want)
	}
}

func TestWeightsAreSetAgainAfterAWhile(t *testing.T) {
	f := newFixture(t, newHost(t), "shop")
	f.write(planOf(3000, beta))
	f.host.repeatAfter = 0
	equal(t, "calls", f.write(planOf(3000, beta)), "SetWeight")

	f.fail("SetWeight", plugintest.Refuse)
	failsWith(t, f.try(planOf(3000, beta)), "told to refuse")
	f.fail("SetWeight", plugintest.None)
	f.write(planOf(3000, beta))

	f.fail("SetWeight", plugintest.Hang)
	f.host.patience = 0
	for range 2 {
		equal(t, "the error of a slow repeat", f.try(planOf(3000, beta)), nil)
	}
}
