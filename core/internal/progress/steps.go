package progress

import (
	"cmp"
	"fmt"

	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// runStep ends the current step if it is done. A pause that follows begins at once.
func (e *engine) runStep() *wait.Wait {
	if step := e.CurrentStep(); step.Kind != spec.PauseStep {
		if w := e.stepWait(step); w != nil || e.Abort.Active {
			return w
		}
		if step.Kind != spec.ScaleStep { // a promote before it is for the weight after it
			e.Origin = v1alpha1.Origin{}
		}
		e.GoToStep(e.Step + 1)
	}
	if step := e.CurrentStep(); step != nil && step.Kind == spec.PauseStep {
		return e.enterPause(step.Pause)
	}
	return starting()
}

func starting() *wait.Wait {
	return wait.For(wait.NextPass, "starting")
}

// stepWait is what a step other than a pause waits for, or nil if it is over.
func (e *engine) stepWait(step *spec.Step) *wait.Wait {
	switch step.Kind {
	case spec.WeightStep:
		return cmp.Or(e.canaryArrived(), e.weightChecked(step))
	case spec.ScaleStep, spec.RouteStep:
		return e.canaryArrived()
	case spec.AnalysisStep:
		if outcome := e.ApplyRun(*step.Analysis, v1alpha1.InconclusiveAnalysisRun); outcome.Result == check.Running {
			return cmp.Or(e.backInService(), wait.For(wait.Check, "%s", outcome.Message))
		}
		return e.Blocked
	case spec.ExperimentStep:
		return e.runExperiment(step.Experiment)
	case spec.HookStep:
		return e.callHook(step.Hook, hookPhases[step.Hook.Type], e.Step)
	case spec.PartitionStep:
		if partition := e.o.Spec.Strategy.Batches.BatchPartition; partition != nil && step.Batch > *partition {
			return wait.For(wait.Person, "batchPartition is %d; raise it to %d to go on", *partition, step.Batch)
		}
		return nil
	}
	panic(fmt.Sprint("the step engine does not know the kind of step ", step.Kind))
}

// weightChecked waits for the guard, which judges the weights that status asks for, and before 100% for every check.
func (e *engine) weightChecked(step *spec.Step) *wait.Wait {
	o := e.o
	switch {
	case o.Spec.Guard != nil && (o.Latest.Asked() != e.d.Of(o.Latest).Weight || o.Stable.Asked() != e.d.Of(o.Stable).Weight):
		return starting()
	case step.Weight == traffic.Full && e.KeepsSplit():
		return cmp.Or(e.GuardWait, e.Unmeasured)
	}
	return e.GuardWait
}

func (e *engine) canaryArrived() *wait.Wait {
	if w := e.canaryInPlace(); w != nil {
		return w
	}
	return e.askRouters()
}

// enterPause begins a pause, or stays in it. The release phase leaves it.
func (e *engine) enterPause(pause spec.Pause) *wait.Wait {
	if e.PauseTimer(pause).Over && !e.GuardProlongsPause() {
		return starting()
	}
	e.PauseFor(pause.Reason)
	timer, latest := e.PauseTimer(pause), e.o.Latest
	e.Followup = e.Followup.And(timer.Followup)
	switch {
	case timer.Over:
		return cmp.Or(e.backInService(), e.GuardWait)
	case pause.Duration == nil:
		var lacks string
		if e.lacking() == latest && e.o.Dead(latest) {
			lacks = ", since it has no ready pod"
		}
		return wait.For(wait.Person, "paused with %s at %s%s; promote to go on", latest.Name, latest.Weight, lacks)
	}
	return cmp.Or(e.backInService(), wait.For(wait.Person, "paused with %s at %s for %s", latest.Name, latest.Weight, *pause.Duration))
}
