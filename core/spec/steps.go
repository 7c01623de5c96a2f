package spec

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// StepKind says what a step does.
type StepKind int

// The kinds of step.
const (
	// UnknownStep is one that a later version of the API has. Validate refuses it.
	UnknownStep StepKind = iota
	WeightStep
	ScaleStep
	RouteStep
	PauseStep
	AnalysisStep
	ExperimentStep
	HookStep
	// PartitionStep waits until batchPartition allows the step's batch.
	PartitionStep
)

// Step is one action of the step engine. Every strategy compiles to a list of them, and
// status.currentStepIndex counts in that list. Each kind has the field of its name.
type Step struct {
	Kind   StepKind
	Weight traffic.Weight
	// Scale may also come with a weight.
	Scale      *Scale
	Route      *traffic.ManagedRoute
	Pause      Pause
	Analysis   *AnalysisSlot
	Experiment *v1alpha1.Experiment
	Hook       *v1alpha1.Webhook

	// A batch's steps have its index, from 0, and the one with the weight has its size.
	Batch     int32
	BatchSize *BatchSize
}

// OwnSplit is where the guard and a background analysis measure a revision whose steps give it no split before 100%.
// It is no step, so that status.currentStepIndex means the same with and without them.
const (
	OwnSplit      = traffic.Full / 10
	OwnSplitCause = "first check"
)

// Scale sizes the new revision apart from its weight. The zero value sizes it by its weight again.
type Scale struct {
	Replicas *int32
	Share    *traffic.Weight
	// ForAllRequests sizes it as a weight of 100% would: it is not an explicit size.
	ForAllRequests bool
}

// Pause waits for a promote, or until its Duration is over if it has one.
type Pause struct {
	Reason   v1alpha1.PauseReason
	Duration *time.Duration
}

// BatchSize is the new revision's pods after a batch, those that the batch adds, and those that need not be ready.
type BatchSize struct {
	Total, Added, MayBeUnready int32
}

// Steps compiles a spec's strategy for a number of replicas. A canary's steps are its own, one for one.
func Steps(spec *v1alpha1.RolloutSpec, replicas int32) []Step {
	switch s := spec.Strategy; {
	case s.Canary != nil:
		return canarySteps(s.Canary)
	case s.BlueGreen != nil:
		return blueGreenSteps(s.BlueGreen)
	case s.Batches != nil:
		return batchSteps(s.Batches, replicas)
	}
	return nil
}

func canarySteps(canary *v1alpha1.CanaryStrategy) []Step {
	steps := make([]Step, len(canary.Steps))
	for i := range steps {
		steps[i] = canaryStep(canary, i)
	}
	return steps
}

func canaryStep(canary *v1alpha1.CanaryStrategy, index int) Step {
	switch in := canary.Steps[index]; {
	case in.SetWeight != nil:
		return Step{Kind: WeightStep, Weight: StepWeight(canary, *in.SetWeight)}
	case in.Pause != nil:
		pause := Pause{Reason: v1alpha1.CanaryPauseStep}
		if in.Pause.Duration != nil {
			duration, _ := parsePause(*in.Pause.Duration)
			pause.Duration = &duration
		}
		return Step{Kind: PauseStep, Pause: pause}
	case in.SetCanaryScale != nil:
		scale := &Scale{Replicas: in.SetCanaryScale.Replicas}
		if weight := in.SetCanaryScale.Weight; weight != nil {
			scale.Share = ptr.To(StepWeight(canary, *weight))
		}
		return Step{Kind: ScaleStep, Scale: scale}
	case in.SetHeaderRoute != nil || in.SetMirrorRoute != nil:
		return Step{Kind: RouteStep, Route: &traffic.ManagedRoute{Header: in.SetHeaderRoute, Mirror: in.SetMirrorRoute}}
	case in.Analysis != nil:
		return analysisStep(v1alpha1.StepRun, index, in.Analysis, canaryPath.Child("steps").Index(index).Child("analysis"))
	case in.Experiment != nil:
		return Step{Kind: ExperimentStep, Experiment: in.Experiment}
	}
	return Step{Kind: UnknownStep}
}

func analysisStep(kind v1alpha1.RunType, index int, request *v1alpha1.RolloutAnalysis, path *field.Path) Step {
	return Step{Kind: AnalysisStep, Analysis: &AnalysisSlot{Kind: kind, Step: index, Request: request, Path: path}}
}

// StepWeight converts a weight out of maxTrafficWeight: 5 of 1000 is 0.5%.
func StepWeight(canary *v1alpha1.CanaryStrategy, weight float64) traffic.Weight {
	return traffic.FromPercent(weight * 100 / maxTrafficWeight(canary))
}

func maxTrafficWeight(canary *v1alpha1.CanaryStrategy) float64 {
	if canary.TrafficRouting == nil {
		return 100
	}
	return float64(ptr.Deref(canary.TrafficRouting.MaxTrafficWeight, 100))
}

// parsePause reads a pause's duration: seconds, quoted or not, or a number with units.
func parsePause(value intstr.IntOrString) (time.Duration, error) {
	text := value.String()
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New("use seconds (30) or the units ms, s, m and h (1h30m), and no sign")
	}
	return duration, nil
}

func blueGreenSteps(blueGreen *v1alpha1.BlueGreenStrategy) []Step {
	steps := []Step{{Kind: ScaleStep, Scale: &Scale{Replicas: blueGreen.PreviewReplicaCount, ForAllRequests: blueGreen.PreviewReplicaCount == nil}}}
	if request := blueGreen.PrePromotionAnalysis; request != nil {
		steps = append(steps, analysisStep(v1alpha1.PrePromotionRun, len(steps), request, blueGreenPath.Child("prePromotionAnalysis")))
	}
	// The pause is there even without a delay, so that changing the settings moves no index.
	pause := Pause{Reason: v1alpha1.BlueGreenPause}
	if ptr.Deref(blueGreen.AutoPromotionEnabled, true) {
		pause.Duration = ptr.To(Seconds(nil, blueGreen.AutoPromotionSeconds))
	}
	steps = append(steps, Step{Kind: PauseStep, Pause: pause}, Step{Kind: WeightStep, Weight: traffic.Full, Scale: &Scale{}})
	if request := blueGreen.PostPromotionAnalysis; request != nil {
		steps = append(steps, analysisStep(v1alpha1.PostPromotionRun, len(steps), request, blueGreenPath.Child("postPromotionAnalysis")))
	}
	return steps
}

// batchSteps has the same length for any number of replicas, so scaling keeps the index.
func batchSteps(plan *v1alpha1.BatchesStrategy, replicas int32) []Step {
	steps := HookSteps(plan.RolloutWebhooks, v1alpha1.InitializeRollout, 0)
	batches := plan.RolloutBatches
	if plan.NumBatches != nil {
		batches = evenBatches(*plan.NumBatches, replicas)
	}
	var total int32
	for i, batch := range batches {
		index, added := int32(i), replicas-total
		if i < len(batches)-1 {
			added = min(added, scaled(ptr.Deref(batch.Replicas, intstr.IntOrString{}), replicas, true))
		}
		total += added
		size := &BatchSize{total, added, scaled(ptr.Deref(batch.MaxUnavailable, intstr.IntOrString{}), replicas, false)}
		weight := traffic.Weight(total * int32(traffic.Full) / max(replicas, 1))

		steps = append(steps, Step{Kind: PartitionStep, Batch: index})
		steps = append(steps, HookSteps(batch.BatchRolloutWebhooks, v1alpha1.PreBatchRollout, index)...)
		steps = append(steps, Step{Kind: WeightStep, Weight: weight, Batch: index, BatchSize: size})
		steps = append(steps, HookSteps(batch.BatchRolloutWebhooks, v1alpha1.PostBatchRollout, index)...)
	}
	return steps
}

// evenBatches splits 10 pods in 4 as 2, 2, 3, 3.
func evenBatches(count, replicas int32) []v1alpha1.Batch {
	batches := make([]v1alpha1.Batch, count)
	for i := range count {
		pods := replicas / count
		if i >= count-replicas%count {
			pods++
		}
		batches[i].Replicas = ptr.To(intstr.FromInt32(pods))
	}
	return batches
}

// HookSteps returns a step for each hook of one type.
func HookSteps(hooks []v1alpha1.Webhook, when v1alpha1.HookType, batch int32) []Step {
	var steps []Step
	for i := range hooks {
		if hooks[i].Type == when {
			steps = append(steps, Step{Kind: HookStep, Hook: &hooks[i], Batch: batch})
		}
	}
	return steps
}

// StepToResume is the step that was waiting or, if that would raise a weight, the last one that would not.
// With steps of 10% and 50%, a release that was at 50% and was set to 30% by hand goes on from the first.
func StepToResume(steps []Step, waiting int, weight traffic.Weight) int {
	reached := 0
	for i, step := range steps[:min(waiting+1, len(steps))] {
		if step.Kind != WeightStep {
			continue
		}
		if step.Weight > weight {
			return reached
		}
		reached = i
	}
	return waiting
}

// LeaveHeaderRoutes reports whether a header route stands after some steps.
func LeaveHeaderRoutes(steps []Step) bool {
	standing := sets.New[string]()
	for _, step := range steps {
		switch {
		case step.Kind != RouteStep:
		case step.Route.Header != nil && len(step.Route.Header.Match) > 0:
			standing.Insert(step.Route.Name())
		default:
			standing.Delete(step.Route.Name())
		}
	}
	return len(standing) > 0
}

// StepsHash changes when an index would no longer mean the same. It leaves out what a user edits to
// steer a release: the batch partition, a hook's address and the blue-green promotion settings.
func StepsHash(spec *v1alpha1.RolloutSpec) string {
	if canary := spec.Strategy.Canary; canary != nil {
		return names.Hash(k8s.JSON(canary.Steps))
	}
	steps := Steps(spec, 1)
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		return names.Hash(fmt.Sprint("blueGreen", blueGreen.PrePromotionAnalysis != nil, len(steps)))
	}
	shape := make([]byte, len(steps))
	for i, step := range steps {
		if step.Kind == HookStep {
			shape[i] = step.Hook.Type[1] // the second letter tells initialize, pre and post apart
		}
	}
	return names.Hash(string(shape))
}

// DescribeStep names a step as its strategy's user knows it.
func DescribeStep(spec *v1alpha1.RolloutSpec, steps []Step, index int) string {
	switch {
	case spec.Strategy.BlueGreen != nil:
		return "blue-green"
	case spec.Strategy.Batches != nil:
		return fmt.Sprintf("batch %d/%d", steps[index].Batch+1, steps[len(steps)-1].Batch+1)
	}
	return fmt.Sprintf("step %d/%d", index+1, len(steps))
}
