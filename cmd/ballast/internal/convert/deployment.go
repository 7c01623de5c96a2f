package convert

import (
	"fmt"
	"maps"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func fromDeployment(s *source) {
	rollout := s.begin("Rollout")
	s.pods(rollout)
	s.replaces("Deployment", s.document.GetName())
	switch kind := s.text("spec.strategy.type"); kind {
	case "Recreate":
		rollout.put("spec.strategy.batches", fields{"numBatches": 1, "rolloutStrategy": v1alpha1.DecreaseFirst})
		s.note("spec.strategy.type", "became one batch that removes the old pods first; it does not wait until they have stopped")
	case "RollingUpdate", "":
		rollout.put("spec.strategy.canary", fields{})
		s.move("spec.strategy.rollingUpdate", rollout, "spec.strategy.canary", "maxSurge", "maxUnavailable")
	default:
		s.fail("spec.strategy.type", fmt.Errorf("%q is unknown: use RollingUpdate or Recreate", kind))
		return
	}
	s.emit(rollout)
}

// pods carries over all of a Deployment but its strategy.
func (s *source) pods(rollout fields) {
	s.move("spec", rollout, "spec", "replicas", "selector", "template", "minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds", "paused")
}

// workload gives a Rollout the pods of the Deployment that the source releases.
func (s *source) workload(rollout fields, path, name string) {
	s.replaces("Deployment", name)
	document := s.find("apps", "Deployment", s.document.GetNamespace(), name)
	if document == nil {
		rollout.put("spec.workloadRef", fields{"apiVersion": "apps/v1", "kind": "Deployment", "name": name})
		s.note(path, "Deployment %s is not in the input, so it became the workloadRef; check replicas, or convert both together", name)
		return
	}
	deployment := s.consume(document)
	deployment.pods(rollout)
	deployment.drop("spec.strategy", "the "+s.document.GetKind()+" decides how pods are replaced")
	if labels := document.GetLabels(); len(labels) > 0 {
		maps.Copy(labels, s.document.GetLabels())
		rollout.put("metadata.labels", labels)
	}
	if userAnnotations(document) != nil {
		deployment.note("metadata.annotations", "not carried over")
	}
}
