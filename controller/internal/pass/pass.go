// Package pass is the one loop around core: collect, decide, write, report. The controller runs it on a
// cluster, and the simulation and `ballast plan` run it on the model.
package pass

import (
	"context"
	"errors"
	"slices"

	"github.com/ballast-rollouts/ballast/controller/internal/contest"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// maxRounds bounds how often one pass decides again on its own writes before it reports.
const maxRounds = 5

// Pass is one visit to one Rollout.
type Pass struct {
	Cluster    Cluster
	Background Background
	Options    spec.Options
	Memory     *Memory
	// Trace, if set, sees every decision that is carried out or reported.
	Trace func(*snapshot.Snapshot, *core.Decision)
}

// Run decides and writes until a decision needs no write, so that the status which it then stores
// says what is, not what was meant. It returns true if there may be more to do at once.
func (p Pass) Run(ctx context.Context) (again bool, err error) {
	var (
		seen     *view
		decision core.Decision
		last     outcome
		live     bool
	)
	began := p.Background.Now()
	p.Memory.writes.Expire(began)
	refused := p.retryRefused(ctx)
	for round := 1; ; round++ {
		if seen, decision, err = p.decide(last, live); seen == nil {
			return false, err
		}
		if p.Trace != nil {
			p.Trace(seen.Snapshot, &decision)
		}
		if decision.NeedsLiveView && !live {
			live = true
			p.Cluster.ReadLive()
			continue
		}
		if again = round >= maxRounds; again || last.endsWriting() {
			break
		}
		if last = p.write(ctx, seen, &decision, last); !last.changed {
			break
		}
	}
	p.Cluster.DoneReading()
	p.awaitRouters(seen, &decision, last.routes)
	p.askAboutTrials(seen, &decision)
	p.Background.CallHook(decision.Hook)
	p.Background.WatchGuard(decision.Guard, seen.routers.classes()...)
	if !decision.WakeAt.IsZero() {
		p.Background.WakeAt(decision.WakeAt)
	}
	stored, err := p.report(ctx, seen.Applied(), &decision)
	if next := p.Memory.writes.Next(began); !next.IsZero() {
		p.Background.WakeAt(next)
	}
	return err == nil && (again || stored), errors.Join(slices.Concat(refused, last.failures, []error{err})...)
}

// decide collects for the user's spec, and again for the last accepted one if core rejects that.
func (p Pass) decide(last outcome, live bool) (seen *view, decision core.Decision, err error) {
	rollout, err := p.Cluster.Rollout()
	if rollout == nil {
		return nil, decision, err
	}
	invalid := p.Memory.validate(rollout, p.Options)
	for s := (&snapshot.Snapshot{Rollout: rollout, Invalid: invalid}); ; s = (&snapshot.Snapshot{Rollout: decision.Rejection.Accepted, Rejection: decision.Rejection}) {
		s.Live = live
		if seen, err = p.collect(s, last); seen == nil {
			return nil, decision, err
		}
		p.Memory.explainContest(s)
		if decision = core.Decide(s, p.Background.Now()); decision.Rejection == nil {
			break
		}
	}
	return seen, decision, nil
}

// report stores the status if it has changed, and only then tells of it.
func (p Pass) report(ctx context.Context, rollout *v1alpha1.Rollout, decision *core.Decision) (stored bool, err error) {
	if last := p.Memory.unanswered; last != nil && k8s.Equal(&rollout.Status, &last.Status) { // only the reply was lost
		p.Background.Record(rollout, last.Events, last.Notifications)
	}
	p.Memory.unanswered = nil
	if k8s.Equal(&rollout.Status, &decision.Status) {
		return false, nil
	}
	var write contest.Write
	if p.Memory.writes.Watches(p.Background.Now()) {
		write, err = contest.Update("Rollout", "status", &rollout.Status, &decision.Status)
		if err != nil || write.Empty() || p.Memory.writes.Holds(write, p.Background.Now()) {
			return false, err
		}
	}
	updated := *rollout
	updated.Status = decision.Status
	if stored, err = p.Cluster.WriteStatus(ctx, &updated); err == nil {
		p.Memory.writes.Wrote(write, stored, p.Background.Now())
	} else if !errors.Is(err, k8s.ErrStale) {
		p.Memory.unanswered = &core.Decision{Report: decision.Report}
	}
	if stored {
		p.Background.Record(&updated, decision.Events, decision.Notifications)
	}
	return stored, err
}
