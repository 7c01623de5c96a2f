package controller

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/ballast-rollouts/ballast/controller/internal/fleet"
	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// tracked is what the controller keeps about a Rollout between passes. Losing it only repeats work.
// It implements pass.Background.
type tracked struct {
	c      *controller
	key    types.NamespacedName
	uid    types.UID
	reader *kube.Reader
	memory *pass.Memory
	hook   *hookRun
	// timer brings a pass at wakeAt, the earliest time that the last pass has asked for.
	timer  *time.Timer
	wakeAt time.Time
}

// track returns what is kept about a Rollout, which is new if the Rollout is. With nil it forgets the key.
func (c *controller) track(key types.NamespacedName, rollout *v1alpha1.Rollout) *tracked {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.tracked[key]
	if t != nil && (rollout == nil || rollout.UID != t.uid) {
		t.reader.Close()
		t.hook.stop()
		t.stopTimer()
		t.ForgetSkippers()
		t.TrySkippers(nil)
		t.Serves(nil)
		t.WatchGuard(nil)
		c.plugins.Forget(key.Namespace, key.Name)
		c.metrics.rollouts.Forget(key)
		delete(c.tracked, key)
		t = nil
	}
	if t == nil && rollout != nil {
		t = &tracked{c: c, key: key, uid: rollout.UID, reader: c.cluster.NewReader(func() { c.queue.Add(key) }), memory: pass.NewMemory(rollout)}
		c.tracked[key] = t
	}
	return t
}

func (t *tracked) Now() time.Time { return time.Now() }

func (t *tracked) WakeAt(at time.Time) {
	if t.timer == nil || at.Before(t.wakeAt) {
		t.stopTimer()
		t.wakeAt, t.timer = at, time.AfterFunc(time.Until(at), func() { t.c.queue.Add(t.key) })
	}
}

// stopTimer begins a pass, which asks again for what is still awaited. A pass that fails is retried.
func (t *tracked) stopTimer() {
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
}

func (t *tracked) Record(rollout *v1alpha1.Rollout, events []event.Event, notifications []event.Notification) {
	t.c.record(rollout, events, notifications)
}

func (t *tracked) KnowsSkippers() bool        { return !t.c.skippers.Empty() }
func (t *tracked) SkippersSay() fleet.Verdict { return t.c.confirmer.Verdict(t.key) }
func (t *tracked) ForgetSkippers()            { t.c.confirmer.Forget(t.key) }

func (t *tracked) AskSkippers(plan *traffic.Plan, notBefore time.Time, checks []fleet.Check) {
	t.c.confirmer.Await(t.key, plan, notBefore, checks...)
}

func (t *tracked) TrySkippers(trials []fleet.Trial)        { t.c.confirmer.Try(t.key, trials) }
func (t *tracked) TrialVerdicts() map[string]fleet.Verdict { return t.c.confirmer.TrialVerdicts(t.key) }

func (t *tracked) Serves(hosts []string) {
	t.c.wakeAll(t.c.hosts.update(t.key, func(entry *indexed) { entry.served = hosts }))
}

func (t *tracked) Neighbours(hosts []string) (neighbours []*v1alpha1.Rollout) {
	for _, key := range t.c.hosts.others(t.key, hosts) {
		if rollout, _ := t.c.rollouts.Get(key).(*v1alpha1.Rollout); rollout != nil {
			neighbours = append(neighbours, rollout)
		}
	}
	return neighbours
}

func (t *tracked) HookResult() *hook.Result     { return t.hook.result() }
func (t *tracked) GuardReport() *compare.Report { return t.c.guard.Report(t.key, t.uid) }

func (t *tracked) WatchGuard(watch *compare.Watch, classes ...string) {
	t.c.guard.Watch(t.key, t.uid, watch, classes...)
}

func (t *tracked) Measure(run *v1alpha1.AnalysisRun) {
	t.c.analyses.Changed(cache.MetaObjectToName(run))
}
