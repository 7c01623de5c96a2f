package dashboard

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Each of these asks whether to send a command, and says what the weights will be.

func (r *rollout) afterPromote() string {
	steps, next := view.Compiled(r.Rollout), r.step()
	// The pause of a check that found nothing is no step, so the current one still runs.
	if pauses := r.Status.PauseConditions; next < len(steps) && len(pauses) > 0 && steps[next].Pause.Reason == pauses[0].Reason {
		next++
	}
	return fmt.Sprintf("Promote %s? %s", r.Name, r.course(next, r.Status.HandoverWeight))
}

func (r *rollout) afterPromoteFull() string {
	return fmt.Sprintf("Skip the remaining steps and checks of %s? %s gets 100%% and becomes stable.", r.Name, r.latest().described())
}

func (r *rollout) afterAbort() string {
	return fmt.Sprintf("Abort the release of %s? %s gets 100%%, and %s none.", r.Name, r.stable().described(), r.withdrawn().described())
}

// withdrawn is the revision that an abort takes the requests from.
func (r *rollout) withdrawn() revision {
	if r.Status.CurrentPodHash == r.Status.StableRS {
		return r.revision(r.Status.OtherByHand())
	}
	return r.latest()
}

func (r *rollout) afterRollback(hash string) string {
	text := fmt.Sprintf("Roll %s back? %s gets 100%%, as fast as its pods are ready. That lasts until another template is applied.", r.Name, r.revision(hash).described())
	if r.underWay() {
		text += fmt.Sprintf(" To return only to %s, use Abort.", r.stable().Name())
	}
	return text
}

func (r *rollout) afterRetry() string {
	question := fmt.Sprintf("Start the release of %s again? ", r.Name)
	if len(r.Spec.Traffic) > 0 && len(view.Compiled(r.Rollout)) == 0 {
		return question + r.byHand()
	}
	return question + r.course(0, 0) + r.onceFree()
}

func (r *rollout) afterResume() string {
	return fmt.Sprintf("Resume %s? %s If another template was applied during the pause, its release begins instead: %s", r.Name, r.unheld(), r.fresh())
}

func (r *rollout) afterPassFreeze() string {
	freeze := r.Status.Freeze
	if freeze == nil {
		return "No Freeze holds " + r.Name + "."
	}
	question := fmt.Sprintf("Let %s through the Freeze %s? ", r.Name, freeze.Name)
	if freeze.TemplateWaits {
		return question + "The release of the template that waits begins: " + r.fresh()
	}
	return question + r.unheld()
}

func (r *rollout) afterHandBack() string {
	question := fmt.Sprintf("Let the steps set the weights of %s again? ", r.Name)
	if !r.underWay() {
		return question + r.allForStable()
	}
	weight := r.weightOf(r.Status.CurrentPodHash)
	next := spec.StepToResume(view.Compiled(r.Rollout), r.step(), traffic.FromPercent(weight))
	return question + r.course(next, weight) + r.onceFree()
}

func (r *rollout) afterSetWeight(hash string, percent float64) (string, error) {
	split, err := command.SplitFor(r.Rollout, hash, percent)
	if err != nil {
		return "", err
	}
	var parts []string
	outcome := "The steps wait until you hand back."
	for _, live := range slices.Backward(r.Status.Traffic) {
		name, weight := r.revision(live.PodTemplateHash).Name(), split[live.PodTemplateHash]
		if weight > 0 || live.Weight > 0 {
			parts = append(parts, fmt.Sprintf("%s gets %s", name, view.Percent(weight.Percent())))
		}
		if weight == traffic.Full && live.PodTemplateHash != r.Status.StableRS {
			outcome = name + " then becomes stable."
		}
	}
	return fmt.Sprintf("Set the weights of %s by hand? %s. %s%s", r.Name, strings.Join(parts, ", "), outcome, r.onceFree()), nil
}

// unheld says what happens once a hold has ended.
func (r *rollout) unheld() string {
	switch {
	case view.WeightsByHand(r.Rollout) && !r.Status.Abort:
		return r.byHand()
	case !r.underWay():
		return r.allForStable()
	}
	return r.course(r.step(), r.Status.HandoverWeight)
}

func (r *rollout) allForStable() string { return r.stable().Name() + " has 100%." }

func (r *rollout) byHand() string {
	var parts []string
	for _, target := range r.Spec.Traffic {
		name := target.Revision.String()
		if rev, known := r.revisions[name]; known {
			name = rev.Name()
		}
		parts = append(parts, fmt.Sprint(name, " gets ", target.Weight))
	}
	return "By spec.traffic, " + strings.Join(parts, " and ") + "."
}

func (r *rollout) onceFree() string {
	if r.Spec.Paused || r.held() {
		return " That waits until the release is no longer held."
	}
	return ""
}

func (r *rollout) step() int { return max(0, int(ptr.Deref(r.Status.CurrentStepIndex, 0))) }

func (r *rollout) weightOf(hash string) float64 {
	for _, live := range r.Status.Traffic {
		if live.PodTemplateHash == hash {
			return live.Weight
		}
	}
	return 0
}

// course says where the steps take the latest revision, from one of them up to the next wait for a person. They give it no less than floor.
func (r *rollout) course(next int, floor float64) string {
	return r.describeCourse(r.latest().described(), r.weightOf(r.Status.CurrentPodHash), next, floor)
}

// fresh is the course of a revision that is yet to be made.
func (r *rollout) fresh() string {
	if len(r.Spec.Traffic) > 0 {
		return "it gets no requests while spec.traffic sets the weights."
	}
	return r.describeCourse("it", 0, 0, 0)
}

// describeCourse gives, for example: "rev 3 goes from 10% to 25%, then 50%, and waits there for a promote. rev 2 has the other 50%."
func (r *rollout) describeCourse(name string, now float64, next int, floor float64) string {
	weights, awaited := r.weightsAhead(now, next, floor)
	var stops []string
	for _, weight := range weights[1:] {
		stops = append(stops, view.Percent(weight))
	}
	if len(stops) > 5 {
		stops = []string{stops[0], stops[1], "step by step " + stops[len(stops)-1]}
	}
	text := fmt.Sprintf("%s goes from %s to %s", name, view.Percent(now), strings.Join(stops, ", then "))
	if len(stops) == 0 {
		text = fmt.Sprintf("%s stays at %s", name, view.Percent(now))
	}
	if awaited == "" {
		text += ", and becomes stable."
	} else {
		rest := traffic.Full - traffic.FromPercent(weights[len(weights)-1])
		text += fmt.Sprintf(", and waits there for %s. %s has the other %s.", awaited, r.stable().Name(), view.Percent(rest.Percent()))
	}
	if spec.HasChecks(&r.Spec) {
		text += " A check may stop it before that."
	}
	if len(r.Spec.Follows) > 0 {
		text += " It does not get ahead of its leaders."
	}
	return text
}

// weightsAhead begins with the present weight. awaited is "" if the release runs to its end.
func (r *rollout) weightsAhead(now float64, next int, floor float64) (weights []float64, awaited string) {
	weights = []float64{now}
	weight, splits := floor, false
	for i, step := range view.Compiled(r.Rollout) {
		if step.Kind == spec.WeightStep {
			weight, splits = max(floor, step.Weight.Percent()), splits || 0 < step.Weight && step.Weight < traffic.Full
		}
		switch {
		case i < next:
		case step.Kind == spec.WeightStep:
			weights = append(weights, weight)
		case step.Kind == spec.PauseStep && step.Pause.Duration == nil:
			return slices.Compact(append(weights, weight)), "a promote"
		case step.Kind == spec.PartitionStep && step.Batch > ptr.Deref(r.Spec.Strategy.Batches.BatchPartition, step.Batch):
			return slices.Compact(append(weights, weight)), "a higher batchPartition"
		}
	}
	if measured := r.Spec.Guard != nil || spec.BackgroundSlot(&r.Spec) != nil; measured && !splits && now == 0 {
		weights = []float64{now, spec.OwnSplit.Percent()}
	}
	return slices.Compact(append(weights, 100)), ""
}
