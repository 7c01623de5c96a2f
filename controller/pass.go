package controller

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime/debug"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	passTimeout = 2 * time.Minute
	// maxRounds bounds how often one pass decides again on its own writes before it reports.
	maxRounds = 5
	// maxPodRequests bounds the relabelling in one round, so that an abort does not wait for a thousand pods.
	maxPodRequests = 10
)

// work runs one pass, and returns false when the queue has shut down.
func (c *controller) work(ctx context.Context) bool {
	key, urgency, ok := c.queue.next()
	if !ok {
		return false
	}
	defer c.queue.Done(key)
	defer c.metrics.timePass(key)()
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()

	switch again, err := c.safely(ctx, key); {
	case errors.Is(err, kube.ErrStale) && c.queue.NumRequeues(key) < maxRounds:
		c.queue.AddRateLimited(key)
		c.queue.add(key, max(urgency, normal))
	case err != nil:
		c.metrics.errors.Inc()
		c.Log.Warn("Pass failed", "rollout", key.String(), "error", err)
		c.queue.AddRateLimited(key)
	case again:
		c.queue.Forget(key)
		c.queue.add(key, max(urgency, normal))
	default:
		c.queue.Forget(key)
	}
	return true
}

// safely keeps a panic to the Rollout that caused it (P8).
func (c *controller) safely(ctx context.Context, key types.NamespacedName) (again bool, err error) {
	defer func() {
		if value := recover(); value != nil {
			c.metrics.panics.Inc()
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	rollout := c.rollouts.Get(key)
	if rollout == nil || !c.owns(rollout) {
		c.remember(key, nil)
		return false, nil
	}
	m := c.remember(key, rollout)
	p := &pass{controller: c, key: key, memory: m, view: m.reader.View(ctx, c.rollouts, rollout)}
	return p.run(ctx)
}

// pass is one visit to one Rollout.
type pass struct {
	*controller
	key    types.NamespacedName
	memory *memory
	view   *kube.View

	container *snapshot.Snapshot
	routers   routers
	// written is the plan that the routers have accepted in this pass.
	written *traffic.Plan
	// cause is why the weights were moved in this pass.
	cause    string
	verified bool // by a router that is asked directly
	failures []error
	// accepted says that the routers have just taken a plan that the decision was waiting for.
	accepted bool
}

// run decides and writes until a decision needs no write, so that the status which it then stores
// says what is, not what was meant. It returns true if there may be more to do at once.
func (p *pass) run(ctx context.Context) (again bool, err error) {
	var decision core.Decision
	for round := 1; ; round++ {
		if found, err := p.collect(); !found {
			return false, err
		}
		decision = core.Decide(p.container, time.Now())
		if decision.NeedsLiveView && !p.view.Live {
			p.view.Live = true
			continue
		}
		// A failure ends the writing, but not before what waited for the routers has had its turn:
		// the refused write may need the room that a finished drain makes.
		stop := len(p.failures) > 0 && !p.accepted
		if again = round >= maxRounds; again || stop || !p.reconcile(ctx, &decision) {
			break
		}
	}
	p.memory.reader.Sweep()
	p.awaitRouters(&decision)
	p.callHook(decision.Hook)
	p.guard.Watch(p.key, p.memory.uid, decision.Guard)
	if !decision.WakeAt.IsZero() {
		p.queue.AddAfter(p.key, time.Until(decision.WakeAt))
	}

	if rollout := p.container.Rollout; !k8s.Equal(&rollout.Status, &decision.Status) {
		updated := *rollout
		updated.Status = decision.Status
		if err := p.view.WriteStatus(ctx, &updated, &updated.Status); err != nil {
			return false, errors.Join(append(p.failures, err)...)
		}
		// A CRD from an older Ballast drops the fields that it lacks. Trying again at once would never end.
		if updated.ResourceVersion != rollout.ResourceVersion {
			p.record(rollout, decision.Events)
			again = true
		}
	}
	return again, errors.Join(p.failures...)
}

// reconcile carries a decision out, and reports whether that has changed what the next one would see.
// A write that fails stops no other: each is safe by itself.
func (p *pass) reconcile(ctx context.Context, decision *core.Decision) (changed bool) {
	writes := p.view.Writes
	p.failures, p.accepted = nil, false
	note := func(err error) {
		if err != nil && !errors.Is(err, kube.ErrStale) {
			p.failures = append(p.failures, err)
		}
		changed = changed || err != nil
	}
	for _, change := range decision.Services {
		note(p.view.Write(ctx, change))
	}
	if decision.Moves.Plan() != nil {
		earlier := p.written
		note(p.writeRoutes(ctx, decision))
		// Without a request, too, a router's acceptance is news to a decision that waits for it.
		news := !reflect.DeepEqual(earlier, p.written)
		changed = changed || (news && (decision.AwaitsRouter || p.container.Route.Split == nil))
		p.accepted = news && p.written != nil && decision.AwaitsRouter
	}
	if decision.Moves.RemovesOldRoute() {
		note(p.routers.removeLeftover(ctx, p.view))
	}
	podRequests := 0
	for _, change := range decision.Changes {
		if change.Kind == kinds.Pod && podRequests == maxPodRequests {
			continue
		}
		before := p.view.Writes
		err := p.view.Write(ctx, change)
		if note(err); change.Kind == kinds.Pod && (err != nil || p.view.Writes > before) {
			podRequests++
		}
	}
	for _, pod := range decision.Moves.Evictions() {
		if err := p.view.Evict(ctx, pod); err != nil {
			note(err)
			break
		}
	}
	return changed || p.view.Writes > writes
}

// explainFailures tells the next decision why writes have failed, so that status can say it.
func (p *pass) explainFailures() {
	c := p.container
	known := len(c.Problems)
	for _, err := range p.failures {
		var notOwned *kube.NotOwnedError
		var refusal *apierrors.StatusError
		switch {
		case errors.As(err, &notOwned) && notOwned.Kind == kinds.ReplicaSet:
			c.TakenNames = append(c.TakenNames, notOwned.Name)
		case notOwned != nil:
			c.Problems = append(c.Problems, field.Invalid(field.NewPath("metadata", "name"), p.key.Name, notOwned.Error()))
		case apierrors.IsInvalid(err) && errors.As(err, &refusal):
			// A child has the fields of the spec that it was made from, so the server's paths lead there.
			c.Problems = append(c.Problems, field.Invalid(field.NewPath("spec"), field.OmitValueType{}, refusal.Error()))
		case c.Failure == "":
			c.Failure = err.Error()
		}
	}
	// The next pass starts without these, so acting on them would only write what it undoes.
	if len(c.Problems) > known || len(c.TakenNames) > 0 {
		p.accepted = false
	}
}
