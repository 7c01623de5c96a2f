package convert

import (
	"cmp"
	"errors"
)

func fromKubeVela(s *source) {
	const plan = "spec.rolloutPlan"
	rollout := s.begin("Rollout")
	components := take[[]string](s, "spec.componentList")
	if name := s.text("spec.componentName"); name != "" {
		components = append(components, name)
	}
	if len(components) > 1 {
		s.fail("spec.componentList", errors.New("a Rollout releases one workload: list one component"))
		return
	}
	s.workload(rollout, "spec.componentList", cmp.Or(append(components, s.document.GetName())...))
	for _, path := range []string{"spec.sourceAppRevisionName", "spec.targetAppRevisionName", "spec.sourceRevisionName", "spec.targetRevisionName"} {
		s.drop(path, "changing the pod template starts a release")
	}

	rollout.put("spec.replicas", take[any](s, plan+".targetSize"))
	s.move(plan, rollout, "spec", "paused")
	s.move(plan, rollout, "spec.strategy.batches", "rolloutStrategy", "batchPartition", "rolloutWebhooks")
	// KubeVela fills rolloutBatches in from numBatches, so an object from a cluster has both.
	count, batches := take[int](s, plan+".numBatches"), take[[]any](s, plan+".rolloutBatches")
	if len(batches) > 0 {
		rollout.put("spec.strategy.batches.rolloutBatches", batches)
	} else {
		rollout.put("spec.strategy.batches.numBatches", max(count, 1))
	}
	s.drop(plan+".canaryMetric", "KubeVela never evaluates it; spec.guard does compare revisions")
	if !s.NoTakeOver {
		s.note("", "no takeOver: apply the result, wait for ballast status, and remove the component from KubeVela")
	}
	s.emit(rollout)
}
