// Package plan foresees a release, by running the controller's own pass on an ideal cluster.
package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Plan is how a release goes if pods start at once, every check passes and nobody hesitates.
type Plan struct {
	Rollout  string  `json:"rollout"`
	Strategy string  `json:"strategy"`
	Stages   []Stage `json:"stages"`
	// PeakPods leaves out pods that are terminating.
	PeakPods int32 `json:"peakPods"`
	// Seconds is the least time until the Rollout is healthy.
	Seconds float64 `json:"seconds"`
	// Approvals counts the waits for a person.
	Approvals int      `json:"approvals"`
	Notes     []string `json:"notes,omitempty"`
}

// Stage is the state at the end of a step, or of what comes before and after the steps.
type Stage struct {
	Step       int     `json:"step,omitempty"` // from 1
	Action     string  `json:"action"`
	New        Share   `json:"new"`
	Old        Share   `json:"old"`
	Experiment Share   `json:"experiment,omitzero"`
	Seconds    float64 `json:"seconds"`
}

// Share is a revision's percentage of the requests, and its size.
type Share struct {
	Weight float64 `json:"weight"`
	Pods   int32   `json:"pods"`
}

// The model's work grows with the square of the pods, and with each pass.
const (
	maxPods     = 2000
	maxRollouts = 200
	// maxWork is about 15 s of CPU. A turn counts turnWork, 1 for every 9 bytes of the spec, and its pods. With Services all that counts three times.
	maxWork  = 30_000_000
	turnWork = 600
)

// Planner plans the Rollouts of one input, within one limit of work.
type Planner struct {
	// Templates give analyses their time.
	Templates      []*v1alpha1.AnalysisTemplate
	rollouts, work int
}

// Release plans a valid Rollout's release of a changed template.
func (p *Planner) Release(ctx context.Context, rollout *v1alpha1.Rollout) (*Plan, error) {
	if p.rollouts++; p.rollouts > maxRollouts {
		return nil, fmt.Errorf("a plan is limited to %d Rollouts: split the input", maxRollouts)
	}
	r := &rehearsal{ctx: ctx, planner: p, turnWork: turnWork + len(k8s.JSON(rollout.Spec))/9, effort: 1, plan: &Plan{Rollout: rollout.Name, Strategy: view.Strategy(rollout)}, dueRuns: map[string]time.Time{}}
	if rollout.Spec.Service != nil || spec.RulesOf(rollout, spec.Options{}).Routing != spec.ByPodCount {
		r.effort = 3
	}
	if err := r.buildCluster(rollout, p.Templates); err != nil {
		return nil, err
	}
	if err := r.runUntil(r.atRest); err != nil {
		return nil, err
	}
	r.old, r.start, r.plan.PeakPods = r.status().StableRS, r.cluster.Now, 0
	r.steps, r.compiled = view.Steps(rollout), view.Compiled(r.cluster.Rollout())
	r.record(0, "before", r.observe())

	r.cluster.Edit(func(rollout *v1alpha1.Rollout) {
		metav1.SetMetaDataAnnotation(&rollout.Spec.Template.ObjectMeta, "planned", rollout.Spec.Template.Annotations["planned"]+"+")
	})
	if err := r.runUntil(func() bool { return r.status().StableRS != r.old && r.status().Phase == v1alpha1.Healthy }); err != nil {
		return nil, err
	}
	promoted := r.observe()
	r.record(0, "promotion", promoted)
	r.plan.Seconds = promoted.Seconds
	if err := r.runUntil(func() bool { now := r.observe(); return now.Old.Pods+now.Experiment.Pods == 0 }); err != nil {
		return nil, err
	}
	if end := r.observe(); end != promoted {
		r.record(0, "old pods go", end)
	}
	return r.plan, nil
}

type rehearsal struct {
	ctx              context.Context
	cluster          *model.Cluster
	plan             *Plan
	dueRuns          map[string]time.Time
	turnWork, effort int
	planner          *Planner
	quiet            bool

	// These are set once the first revision stands.
	old      string
	start    time.Time
	steps    []view.Step // those that have yet to end
	ended    int
	compiled []spec.Step
}

func (r *rehearsal) status() *v1alpha1.RolloutStatus { return &r.cluster.Rollout().Status }

func (r *rehearsal) atRest() bool { return r.quiet && r.status().Phase == v1alpha1.Healthy }

func (r *rehearsal) runUntil(done func() bool) error {
	for !done() {
		before := r.observe()
		var next time.Time
		r.quiet, next = r.cluster.Turn()
		after := r.observe()
		r.noteOwnSplit(before, after)
		r.noteEndedSteps(before, after)
		pods := after.New.Pods + after.Old.Pods + after.Experiment.Pods
		r.plan.PeakPods = max(r.plan.PeakPods, pods)

		switch r.planner.work += r.effort * (r.turnWork + int(pods)); {
		case r.ctx.Err() != nil:
			return r.ctx.Err()
		case pods > maxPods:
			return fmt.Errorf("a plan is limited to %d pods at a time: try it with fewer replicas", maxPods)
		case r.status().Phase == v1alpha1.Degraded:
			return errors.New(r.status().Message)
		case r.planner.work > maxWork:
			return errors.New("this is too much to plan at once: try fewer Rollouts or replicas, or a larger maxSurge")
		case r.quiet && !done() && !r.helpAlong(next):
			return fmt.Errorf("the release would stop: %s", r.status().Message)
		}
	}
	return nil
}

// helpAlong plays the part of whatever a quiet cluster waits for: an analysis, the guard, a person or the clock.
func (r *rehearsal) helpAlong(next time.Time) bool {
	finished, due := r.finishRuns()
	if finished || r.satisfyGuard() || r.approve() {
		return true
	}
	if next.IsZero() || !due.IsZero() && due.Before(next) {
		next = due
	}
	r.cluster.Now = cmp.Or(next, r.cluster.Now)
	return !next.IsZero()
}

// satisfyGuard takes no time, since a plan cannot know how many requests there are.
func (r *rehearsal) satisfyGuard() bool {
	guard := r.status().Guard
	return guard != nil && guard.Verdict == v1alpha1.GuardWatching && r.cluster.Answer(1)
}

func (r *rehearsal) approve() bool {
	at := int(ptr.Deref(r.status().CurrentStepIndex, 0))
	if r.status().Phase != v1alpha1.Paused || at >= len(r.compiled) || r.compiled[at].Pause.Duration != nil {
		return false
	}
	r.plan.Approvals++
	r.cluster.Edit(func(rollout *v1alpha1.Rollout) {
		if rollout.Status.PauseConditions = nil; r.compiled[at].Kind == spec.PartitionStep {
			rollout.Spec.Strategy.Batches.BatchPartition = &r.compiled[at].Batch
		}
	})
	return true
}

// noteOwnSplit shows the split that the checks add where the steps have none.
func (r *rehearsal) noteOwnSplit(before, after Stage) {
	history := r.status().History
	if before.New.Weight < after.New.Weight && after.New.Weight == spec.OwnSplit.Percent() && history[len(history)-1].Cause == spec.OwnSplitCause {
		check := "the background analysis"
		if r.cluster.Rollout().Spec.Guard != nil {
			check = "the guard"
		}
		r.record(0, "split for "+check, after)
	}
}

func (r *rehearsal) noteEndedSteps(before, after Stage) {
	status := r.status()
	for len(r.steps) > 0 && status.CurrentPodHash != r.old && r.steps[0].Index < int(ptr.Deref(status.CurrentStepIndex, 0)) {
		step, stage := r.steps[0], after
		if r.compiled[step.Index].Kind == spec.PauseStep {
			stage = before // the pass that ends a pause has already begun the next step
		}
		r.steps, r.ended = r.steps[1:], r.ended+1
		r.record(r.ended, step.Text, stage)
	}
}

func (r *rehearsal) record(step int, action string, stage Stage) {
	stage.Step, stage.Action = step, action
	r.plan.Stages = append(r.plan.Stages, stage)
}

func (r *rehearsal) observe() Stage {
	stage := Stage{Seconds: r.cluster.Now.Sub(r.start).Seconds()}
	weights := map[string]traffic.Weight{}
	for _, live := range r.status().Traffic {
		weights[live.PodTemplateHash] = traffic.FromPercent(live.Weight)
	}
	for _, set := range r.cluster.ReplicaSets() {
		hash, share := set.Labels[v1alpha1.HashLabel], &stage.New
		if hash == r.old {
			share = &stage.Old
		} else if set.Labels[v1alpha1.ExperimentLabel] != "" {
			share = &stage.Experiment
		}
		share.Weight = (traffic.FromPercent(share.Weight) + weights[hash]).Percent()
		share.Pods += *set.Spec.Replicas
	}
	return stage
}
