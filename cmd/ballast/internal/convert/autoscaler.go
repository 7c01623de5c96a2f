package convert

import (
	"cmp"
	"slices"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// targetRef is an autoscaler's reference to what it sizes.
type targetRef struct{ part }

// scaleTarget has no values if the document is no autoscaler.
func scaleTarget(document *manifest.Document) targetRef {
	spec := part{path: "spec", values: part{values: document.Object}.child("spec").values}
	if document.Is("autoscaling.k8s.io", "VerticalPodAutoscaler") {
		return targetRef{spec.child("targetRef")}
	}
	return targetRef{spec.child("scaleTargetRef")}
}

func (r targetRef) workload() workload {
	return workload{cmp.Or(r.word("kind"), "Deployment"), r.word("name")} // KEDA leaves the kind out
}

// replaces records that the source's Rollout stands for a workload.
func (s *source) replaces(kind, name string) {
	s.successors.add(workload{kind, name}, s.document)
	s.replaced[s.document] = workload{kind, name}
}

// adoptAutoscaler makes the workload's HorizontalPodAutoscaler the Rollout's own, and returns it. Pointing it at the Rollout
// would change an old object in the first merge, and size the new revision by the old pods' metrics.
func (s *source) adoptAutoscaler(rollout fields) []*manifest.Document {
	scalers := s.input.scalers.get(s.replaced[s.document], s.document.GetNamespace())
	if len(scalers) > 0 && rollout.spec()["replicas"] == nil && !s.NoTakeOver {
		s.note("spec.replicas", "set it to today's number of pods: the Rollout starts from that size")
	}
	i := slices.IndexFunc(scalers, fitsInARollout)
	if i < 0 {
		return nil
	}
	hpa := s.consume(scalers[i])
	take[any](hpa, "spec.scaleTargetRef")
	hpa.move("spec", rollout, "spec.autoscaler", "minReplicas", "maxReplicas", "metrics", "behavior")
	if percent := take[*int32](hpa, "spec.targetCPUUtilizationPercentage"); percent != nil {
		rollout.put("spec.autoscaler.metrics", []fields{{
			"type": "Resource", "resource": fields{"name": "cpu", "target": fields{"type": "Utilization", "averageUtilization": percent}},
		}})
	}
	rollout.put("spec.autoscaler.metadata.annotations", userAnnotations(hpa.document))
	if s.NoTakeOver {
		hpa.note("", "became spec.autoscaler")
	} else {
		hpa.note("", "became spec.autoscaler. Kubernetes stops two autoscalers that select the same pods, so sizes may stand still until the second merge")
	}
	if hasKey(hpa.document.Object["spec"], "describedObject", "external") {
		hpa.note("spec.metrics", "each revision now has an autoscaler: narrow a metric of the whole service to it with %s or %s", revisionName, revisionWeight)
	}
	return scalers[i : i+1]
}

func fitsInARollout(document *manifest.Document) bool {
	spec, annotations := part{values: document.Object}.child("spec"), document.GetAnnotations()
	// autoscaling/v1 hides all but the CPU in annotations.
	hidden := annotations["autoscaling.alpha.kubernetes.io/metrics"] + annotations["autoscaling.alpha.kubernetes.io/behavior"]
	return document.Is("autoscaling", "HorizontalPodAutoscaler") && document.GetAPIVersion() != "autoscaling/v2beta1" && hidden == "" && spec.values["minReplicas"] != int64(0)
}

// retarget points an autoscaler at the Rollout that has replaced its workload, and reports whether it has.
func (c *conversion) retarget(document *manifest.Document) bool {
	ref := scaleTarget(document)
	successor := c.successors.first(ref.workload(), document.GetNamespace())
	if successor == nil || ref.word("name") == "" {
		return false
	}
	if c.takingOver[successor] {
		c.noteOn(document, ref.path, "goes on sizing the old pods; in the second merge, point it at {apiVersion: %s, kind: Rollout, name: %s}", v1alpha1.GroupVersion, successor.GetName())
		return false
	}
	ref.values["apiVersion"], ref.values["kind"], ref.values["name"] = v1alpha1.GroupVersion.String(), "Rollout", successor.GetName()
	c.noteOn(document, ref.path, "now names Ballast's Rollout %s; the old pods keep their number once you apply it", successor.GetName())
	return true
}
