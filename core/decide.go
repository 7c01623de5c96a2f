// Package core makes every decision about a Rollout. It has no client, clock or logger.
//
// A strategy only says what it wishes for (wish.go). makeSafe (safety.go) turns wishes into the
// moves that the promises allow, and the step engine (engine.go) notes when a wish has come true.
package core

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// pass is the working state of one decision.
type pass struct {
	*RolloutContainer
	out    Decision
	now    time.Time
	spec   *v1alpha1.RolloutSpec
	stored *v1alpha1.RolloutStatus // as it was read
	status *v1alpha1.RolloutStatus // as it will be written

	strategy strategy
	steps    []step
	demand   demand
	workload *workload
	restart  *restart

	revisions []*revision // oldest first
	latest    *revision
	stable    *revision // nil before the first release has finished

	destinations []*destination
	routes       []traffic.ManagedRoute // wished for by the steps so far

	// unrecorded is set when status does not show yet what this pass has seen or concluded.
	// Then no weight moves and no drain ends, so a lost status write can lose nothing.
	unrecorded bool
	paused     bool // a pause was asked for in this pass
	undecided  bool // a check waits for a person, or has yet to start
	guardWait  string
	problems   field.ErrorList
	wait       wait
}

// Decide returns what to do about a Rollout at a given time.
func Decide(container *RolloutContainer, now time.Time) Decision {
	rollout := container.Rollout
	p := &pass{RolloutContainer: container, now: now, spec: &rollout.Spec, stored: &rollout.Status}
	rollout.Status.DeepCopyInto(&p.out.Status)
	p.status = &p.out.Status
	p.problems = slices.Concat(container.Invalid, container.Problems)

	if rollout.DeletionTimestamp != nil {
		p.finalize()
		return p.out
	}
	if !p.observe() {
		p.reportInvalid()
		return p.out
	}

	p.obeyCommands()
	p.judge()
	p.leaveFinishedPause()
	p.wish()
	p.makeSafe()
	p.advance()

	p.writeRoutes()
	p.writeChildren()
	p.tidyAnalysis()
	p.closeGuard()
	p.report()
	return p.out
}

// observe builds the revisions and their state. It returns false if the spec cannot be acted on at all.
func (p *pass) observe() bool {
	if p.spec = p.usableSpec(); p.spec == nil {
		return false
	}
	p.strategy = strategyOf(p.Rollout, p.Options)
	p.checkReferences()
	p.checkConfiguration()
	p.findRevisions()
	if !p.findLatest(p.source()) || !p.portsFit() {
		return false
	}
	p.stable = p.byHash(p.status.StableRS)
	p.findDestinations()
	p.readWeights()
	p.adoptServingAsStable()
	p.demand = p.estimateDemand()
	p.adoptStandIn()
	p.steps = compileSteps(p.spec, p.demand.pods)
	p.checkAnalysis()
	return true
}

func (p *pass) checkReferences() {
	for _, reference := range References(p.Rollout, p.Options) {
		if ref := reference.Value; p.Named[ref] == nil {
			p.hold(field.Invalid(reference.Path, ref.Name, fmt.Sprintf("there is no such %s: create it, or correct the name", ref.Kind.Name)))
		}
	}
}

// hold reports a problem that stops the release where it is. Scaling, failover and aborts go on.
func (p *pass) hold(problem *field.Error) {
	p.problems = append(p.problems, problem)
}

func (p *pass) held() bool {
	return p.spec.Paused || len(p.problems) > 0
}

// elapsed reports whether a delay is over, and otherwise asks for a pass at its end.
func (p *pass) elapsed(since time.Time, delay time.Duration) bool {
	due := since.Add(delay)
	if !p.now.Before(due) {
		return true
	}
	if p.out.WakeAt.IsZero() || due.Before(p.out.WakeAt) {
		p.out.WakeAt = due
	}
	return false
}

// timestamp is now, as precisely as status can store it.
func (p *pass) timestamp() metav1.MicroTime {
	return metav1.NewMicroTime(p.now.Truncate(time.Microsecond))
}

func (p *pass) event(reason, format string, args ...any) {
	p.out.Events = append(p.out.Events, Event{Reason: reason, Message: fmt.Sprintf(format, args...)})
}

func (p *pass) warn(reason, message string) {
	p.out.Events = append(p.out.Events, Event{Warning: true, Reason: reason, Message: message})
}

func (p *pass) change(change k8s.Change) {
	p.out.Changes = append(p.out.Changes, change)
}

func seconds(value *int32, byDefault int32) time.Duration {
	if value != nil {
		byDefault = *value
	}
	return time.Duration(byDefault) * time.Second
}
