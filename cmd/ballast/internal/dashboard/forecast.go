package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Each of these asks whether to send a command, and says what the weights will be. They go by the status alone, while the
// controller also reads the children, so forecast_test.go holds them to what the controller does.

func (r *rollout) afterPromote() string {
	steps, next := r.steps(), r.step()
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
	if len(r.Spec.Traffic) > 0 && len(r.steps()) == 0 {
		return question + r.byHand() + r.onceFree()
	}
	return question + r.course(0, 0) + r.onceFree()
}

func (r *rollout) afterResume() string {
	return fmt.Sprintf("Resume %s? %s If another template was applied during the pause, its release begins instead: %s%s", r.Name, r.unheld(), r.fresh(), waitsIf(r.held()))
}

func (r *rollout) afterPassFreeze() string {
	freeze := r.Status.Freeze
	if freeze == nil {
		return "No Freeze holds " + r.Name + "."
	}
	question := fmt.Sprintf("Let %s through the Freeze %s? ", r.Name, freeze.Name)
	if freeze.TemplateWaits {
		return question + "The release of the template that waits begins: " + r.fresh() + waitsIf(r.Spec.Paused || r.heldBySpec())
	}
	return question + r.unheld() + waitsIf(r.Spec.Paused || r.heldBySpec())
}

func (r *rollout) afterHandBack() string {
	question := fmt.Sprintf("Let the steps set the weights of %s again? %s", r.Name, r.handedBack())
	if r.reason() == v1alpha1.ReasonInvalidSpec { // spec.traffic may be what is invalid, and keep a template out
		question += " If another template waits, its release begins instead: " + r.fromTheStart()
	}
	return question + r.onceFree()
}

func (r *rollout) handedBack() string {
	if !r.underWay() {
		return r.allForStable()
	}
	weight := r.weightOf(r.Status.CurrentPodHash)
	return r.course(spec.StepToResume(r.steps(), r.step(), traffic.FromPercent(weight)), weight)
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
	held := r.onceFree()
	if held == "" && !r.underWay() { // the status shows a Freeze only once it holds something
		held = " If a Freeze is active, that waits for its end."
	}
	return fmt.Sprintf("Set the weights of %s by hand? %s. %s%s%s", r.Name, strings.Join(parts, ", "), outcome, r.limits(), held), nil
}

// unheld says what happens once a hold has ended.
func (r *rollout) unheld() string {
	switch {
	case view.WeightsByHand(r.Rollout) && !r.Status.Abort:
		return r.byHand()
	case !r.underWay():
		return r.allForStable()
	case r.Status.ManualTraffic: // the weights were handed back during the hold
		return r.handedBack()
	}
	return r.course(r.step(), r.Status.HandoverWeight)
}

func (r *rollout) allForStable() string { return r.stable().Name() + " has 100%." }

func (r *rollout) byHand() string {
	shares := map[string]float64{}
	for _, target := range r.Spec.Traffic {
		name := target.Revision.String()
		if meant := r.Status.TrafficNames; meant != nil {
			name = cmp.Or(meant.Revisions[name], name)
		}
		if rev, known := r.revisions[name]; known {
			name = rev.Name()
		}
		shares[name] += target.Weight / float64(len(r.Spec.Traffic)) // so that the sum stays finite
	}
	var parts []string
	for name, weight := range traffic.Normalize(shares) {
		parts = append(parts, name+" gets "+view.Percent(weight.Percent()))
	}
	slices.Sort(parts)
	return "By spec.traffic, " + strings.Join(parts, " and ") + "."
}

func (r *rollout) onceFree() string { return waitsIf(r.Spec.Paused || r.held()) }

func waitsIf(held bool) string {
	if held {
		return " That waits until the release is no longer held."
	}
	return ""
}

// steps are compiled for the size that the controller goes by. Under an autoscaler that is not spec.replicas, and a batch's weight depends on it.
func (r *rollout) steps() []spec.Step {
	return spec.Steps(&r.Spec, cmp.Or(r.Status.BatchReplicas, ptr.Deref(r.Status.DesiredReplicas, ptr.Deref(r.Spec.Replicas, 1))))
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

// fresh is the course of a template whose release has yet to begin. The status does not say which revision that is.
func (r *rollout) fresh() string {
	if len(r.Spec.Traffic) > 0 {
		return "it gets only what spec.traffic gives it."
	}
	return r.fromTheStart()
}

func (r *rollout) fromTheStart() string {
	text := r.describeCourse("it", 0, 0, 0)
	if r.Spec.RollbackWindow != nil || r.Spec.Strategy.BlueGreen != nil {
		text += " A revision that has been stable may skip the steps, and get 100% at once."
	}
	return text
}

// describeCourse gives, for example: "rev 3 goes from 10% to 25%, then 50%, and waits there for a promote. rev 2 has the other 50%."
func (r *rollout) describeCourse(name string, now float64, next int, floor float64) string {
	ahead := r.lookAhead(now, next, floor)
	var stops []string
	for _, weight := range ahead.weights[1:] {
		stops = append(stops, view.Percent(weight))
	}
	if len(stops) > 5 {
		stops = []string{stops[0], stops[1], "step by step " + stops[len(stops)-1]}
	}
	text := fmt.Sprintf("%s goes from %s to %s", name, view.Percent(now), strings.Join(stops, ", then "))
	if len(stops) == 0 {
		text = fmt.Sprintf("%s stays at %s", name, view.Percent(now))
	}
	if ahead.awaited == "" {
		text += ", and becomes stable."
	} else {
		rest := traffic.Full - traffic.FromPercent(ahead.weights[len(ahead.weights)-1])
		text += fmt.Sprintf(", and waits there for %s. %s has the other %s.", ahead.awaited, r.stable().Name(), view.Percent(rest.Percent()))
	}
	if len(ahead.besides) > 0 {
		text += " On the way, requests also go to " + strings.Join(ahead.besides, " and ") + "."
	}
	return text + r.limits()
}

// limits names what can keep a revision from its weight.
func (r *rollout) limits() (text string) {
	if spec.HasChecks(&r.Spec) {
		text += " A check may stop it before that."
	}
	if len(r.Spec.Follows) > 0 {
		text += " It does not get ahead of its leaders."
	}
	return text
}

// stretch is what the steps do until they next wait for a person.
type stretch struct {
	// weights are the latest revision's, from the present one.
	weights []float64
	// besides are the ways in which new code gets requests without a weight.
	besides []string
	// awaited is "" if the release runs to its end.
	awaited string
}

func (r *rollout) lookAhead(now float64, next int, floor float64) stretch {
	s := stretch{weights: []float64{now}}
	// Checks need a split before 100%, and get one of their own if the steps have none.
	unmeasured := now == 0 && (r.Spec.Guard != nil || spec.BackgroundSlot(&r.Spec) != nil)
	reach := func(weight float64) {
		if unmeasured && weight == 100 {
			s.weights = append(s.weights, spec.OwnSplit.Percent())
		}
		s.weights, unmeasured = slices.Compact(append(s.weights, weight)), unmeasured && weight == 0
	}
	weight := floor
	for i, step := range r.steps() {
		if step.Kind == spec.WeightStep {
			weight = max(floor, step.Weight.Percent())
		}
		if i < next {
			unmeasured = unmeasured && weight == 0
			continue
		}
		if reach(weight); step.Kind == spec.PauseStep && step.Pause.Duration == nil {
			s.awaited = "a promote"
			return s
		}
		if step.Kind == spec.PartitionStep && step.Batch > ptr.Deref(r.Spec.Strategy.Batches.BatchPartition, step.Batch) {
			s.awaited = "a higher batchPartition"
			return s
		}
		if way := otherWay(step); way != "" && !slices.Contains(s.besides, way) {
			s.besides = append(s.besides, way)
		}
	}
	reach(100)
	return s
}

func otherWay(step spec.Step) string {
	switch route := step.Route; {
	case step.Kind == spec.ExperimentStep && slices.ContainsFunc(step.Experiment.Templates, func(t v1alpha1.ExperimentTemplate) bool { return ptr.Deref(t.Weight, 0) > 0 }):
		return "an experiment"
	case route != nil && route.Header != nil && len(route.Header.Match) > 0:
		return "a header route"
	case route != nil && route.Mirror != nil && len(route.Mirror.Match) > 0:
		return "a mirror"
	}
	return ""
}
