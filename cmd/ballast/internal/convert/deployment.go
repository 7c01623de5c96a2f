package convert

import (
	"fmt"
	"maps"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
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
		if !s.NoTakeOver {
			s.note("", "no takeOver, since that runs old and new pods side by side: delete the Deployment, then apply the result")
		}
	case "RollingUpdate", "":
		rollout.put("spec.strategy.canary", fields{})
		s.move("spec.strategy.rollingUpdate", rollout, "spec.strategy.canary", "maxSurge", "maxUnavailable")
		s.deploymentRoute(rollout)
	default:
		s.fail("spec.strategy.type", fmt.Errorf("%q is unknown: use RollingUpdate or Recreate", kind))
		return
	}
	s.emit(rollout)
}

func (s *source) deploymentRoute(rollout fields) {
	route := s.routeThrough(rollout, s.input.servicesOf(s.document.GetNamespace(), rollout.spec()["template"]))
	if route == nil {
		s.noTakeOver("apply the result, wait for ballast status, and delete the Deployment")
		return
	}
	s.note("spec.strategy", "with a route, all new pods start at once and requests move as they get ready; add steps and guard: {} for a canary")
	s.takeOver(rollout, route, keptService(route.service))
}

func keptService(name string) string {
	return "Service " + name + " selects the pods of all revisions, whatever their weight. Keep it for callers inside the cluster, or else delete it too"
}

// pods carries over all of a Deployment but its strategy.
func (s *source) pods(rollout fields) {
	s.move("spec", rollout, "spec", "replicas", "selector", "template", "minReadySeconds", "revisionHistoryLimit", "progressDeadlineSeconds", "paused")
}

// workload gives a Rollout the pods of the Deployment that the source releases, and returns that if it is in the input.
func (s *source) workload(rollout fields, path, name string) *manifest.Document {
	s.replaces("Deployment", name)
	document := s.find("apps", "Deployment", s.document.GetNamespace(), name)
	if document == nil {
		rollout.put("spec.workloadRef", fields{"apiVersion": "apps/v1", "kind": "Deployment", "name": name})
		s.note(path, "Deployment %s is not in the input, so it became the workloadRef; check replicas, or convert both together", name)
		return nil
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
	return document
}
