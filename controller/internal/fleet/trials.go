package fleet

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

// Trial is one for the Skippers that serve a class.
type Trial struct {
	skipper.Trial
	Class string
}

// Try replaces a Rollout's trials. One that it had already keeps its verdict.
func (c *Confirmer) Try(rollout types.NamespacedName, trials []Trial) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := c.trials[rollout]
	if delete(c.trials, rollout); len(trials) > 0 {
		c.trials[rollout] = map[string]*awaited{}
	}
	for _, trial := range trials {
		a := before[trial.Name()]
		if a == nil || a.checks[0].Class != trial.Class {
			a = newAwaited(rollout, nil)
			a.checks = []Check{{trial.Class, func(table *skipper.Table) error { return table.CheckTrial(trial.Trial) }}}
			c.ask()
		}
		c.trials[rollout][trial.Name()] = a
	}
}

// TrialVerdicts returns what is known of a Rollout's trials, by name.
func (c *Confirmer) TrialVerdicts(rollout types.NamespacedName) map[string]Verdict {
	c.mu.Lock()
	defer c.mu.Unlock()
	verdicts := map[string]Verdict{}
	for name, a := range c.trials[rollout] {
		verdicts[name] = a.verdict
	}
	return verdicts
}
