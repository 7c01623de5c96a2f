package progress

import (
	"fmt"

	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var hookPhases = map[v1alpha1.HookType]string{
	v1alpha1.InitializeRollout: "initializing",
	v1alpha1.PreBatchRollout:   "batchInitializing",
	v1alpha1.PostBatchRollout:  "batchFinalizing",
}

// callHook asks for a call, and waits until it has succeeded.
func (e *engine) callHook(webhook *v1alpha1.Webhook, phase string, position int) *wait.Wait {
	e.Hook = &hook.Call{ID: fmt.Sprintf("%s/%d/%s/%d", e.Latest, e.Attempt, phase, position), Hook: *webhook, Phase: phase}
	switch result := e.o.Hook; {
	case result == nil || result.ID != e.Hook.ID:
		return wait.For(wait.Check, "calling the %s hook %q", webhook.Type, webhook.Name)
	case result.Error != "":
		return wait.For(wait.Check, "the %s hook %q failed and is retried every 5s: %s", webhook.Type, webhook.Name, result.Error)
	}
	return nil
}

// callFinalizeHooks calls the finalize-rollout hooks, one per pass, after a release has ended either way.
func (e *engine) callFinalizeHooks() *wait.Wait {
	plan := e.o.Spec.Strategy.Batches
	if plan == nil || e.Batches == nil {
		return nil
	}
	hooks, done := spec.HookSteps(plan.RolloutWebhooks, v1alpha1.FinalizeRollout, 0), int(max(0, e.Batches.FinalizeHooksDone))
	if done >= len(hooks) {
		return nil
	}
	phase := "finalising"
	if e.Abort.Active {
		phase = "rolloutFailing"
	}
	if w := e.callHook(hooks[done].Hook, phase, done); w != nil {
		return w
	}
	e.Batches = &v1alpha1.BatchesStatus{CurrentBatch: e.Batches.CurrentBatch, FinalizeHooksDone: int32(done + 1)}
	if done+1 < len(hooks) {
		return wait.For(wait.NextPass, "finalizing")
	}
	return nil
}
