package report

import (
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// cautions are doubts that hold nothing up. They end the status message.
func cautions(o *observe.Observed) string {
	var template *corev1.PodTemplateSpec
	if source := o.Latest.Source(); source != nil {
		template = &source.Template
	}
	texts := append([]string{o.Route.Caution, takeOverCaution(o)}, spec.Warnings(o.Spec.RolloutSpec, o.Spec.Rules, template)...)
	texts = slices.Concat(texts, keptTargets(o), hollowBudgets(o), hostCautions(o))
	if own := o.Settings(o.Latest); spec.UsesSkipper(o.Spec.RolloutSpec) && o.SpecAccepted && own.Protocol != own.Seen.Protocol {
		texts = append(texts, fmt.Sprintf("%s: %s keeps %s, by which it has been reached; another protocol begins with a new template", traffic.ProtocolAnnotation, o.Latest.Name, own.Protocol))
	}
	if o.Spec.Paused && o.Freeze.Holding == nil && o.TemplateWaits() {
		texts = append(texts, "the new template waits")
	}
	if o.RolledBack() && !o.Releasing() && o.Spec.Traffic != nil {
		texts = append(texts, "spec.traffic: the return to stable has set it aside until you edit it")
	}
	if r := o.Revisions.Newest(func(r *observe.Revision) bool {
		return r != o.Latest && r.Asked() > 0 && !r.Temporary() && !r.Standing().HasBeenStable()
	}); r != nil && o.Spec.Traffic != nil && spec.HasChecks(o.Spec.RolloutSpec) {
		texts = append(texts, "spec.traffic: it gives requests to "+r.Name+", and the checks watch only the latest revision")
	}
	if kept := o.KeptReplicas; kept > 0 {
		texts = append(texts, fmt.Sprintf("spec.replicas: the %d pods that the removed autoscaler had chosen stay until you set another number than the default of 1", kept))
	}
	if problem := o.GuardProblem(); problem != "" && (!o.Releasing() || o.Spec.Traffic != nil) {
		texts = append(texts, "spec.guard: the guard cannot work: "+problem)
	}
	if o.Spec.Follows != nil && o.Releasing() && o.Lead == nil && o.Latest.Version == o.Stable.Version {
		texts = append(texts, "spec.follows: this release keeps the version "+o.Latest.Version+", so it does not wait for a leader's to begin")
	}
	if !o.Held() {
		texts = append(texts, o.Follows.Problem)
	}
	if o.Spec.Autoscaler != nil {
		if own := o.Settings(o.Latest); own.Bounds != o.AskedBounds() {
			texts = append(texts, fmt.Sprintf("spec.autoscaler: %s keeps the %d to %d replicas that it has served with; other bounds begin with a new template, or an edit of them alone",
				o.Latest.Name, own.Bounds.Min, own.Bounds.Max))
		}
	}
	for _, r := range o.Revisions {
		// An autoscaler has nothing to measure until its revision has served with ready pods.
		if r.Autoscaler == nil || r.Weight == 0 || r.Ready == 0 {
			continue
		}
		for _, condition := range r.Autoscaler.Status.Conditions {
			if condition.Type == autoscalingv2.ScalingActive && condition.Status == corev1.ConditionFalse && condition.Reason != "ScalingDisabled" {
				texts = append(texts, fmt.Sprintf("the autoscaler of %s is not scaling (%s), so its size says nothing about the load", r.Name, condition.Reason))
			}
		}
	}
	return wait.Join(texts...)
}

func hostCautions(o *observe.Observed) []string {
	texts := []string{o.Route.Outranked}
	if harm := o.Route.HarmsAtAStep; harm != nil && o.SpecAccepted {
		texts = append(texts, fmt.Sprintf("the next release will be held: on %s, %s", harm.BadValue, harm.Detail))
	}
	if all := o.Options.ClusterDomains; len(all) > 0 && spec.UsesSkipper(o.Spec.RolloutSpec) && len(o.Options.Domains(o.Spec.RolloutSpec)) == 0 {
		texts = append(texts, "the revisions have no hosts of their own: that needs a host under "+strings.Join(all, " or "))
	}
	return texts
}

// takeOverCaution tells of sizes that do not fit, since Ballast cannot scale the old pods, and says when the field has done its work.
func takeOverCaution(o *observe.Observed) string {
	old := o.Revisions.ByHash(v1alpha1.TakenOver)
	inUse := old != nil && (old == o.Stable || old.Weight > 0 || old.Recorded.Weight > 0 || old.Recorded.DesiredWeight > 0)
	switch {
	case inUse && old.Service == nil && o.Spec.TakeOver == nil:
		return "the Service " + old.Name + " is gone: put spec.takeOver back, so that it can be made again"
	case inUse && old.Ready > 0 && old.Ready < o.Demand.Pods:
		return fmt.Sprintf("spec.takeOver: all requests need %d pods, and an abort has only the %d old ones: scale those up if they are too few", o.Demand.Pods, old.Ready)
	case inUse && old.Ready > o.Demand.Pods && o.Demand.Pods > 0:
		return fmt.Sprintf("spec.takeOver: %d pods are to take the requests of %d old ones: raise spec.replicas if they are too few", o.Demand.Pods, old.Ready)
	case inUse || o.Spec.TakeOver == nil || o.Stable == nil || (old != nil && old.Service != nil && o.Route.Unconfirmed != ""):
		return ""
	case o.OldPods.Ready > 0:
		return fmt.Sprintf("spec.takeOver: the old pods behind the Service %s get no more requests: delete them with their route, and remove this field", o.Spec.TakeOver.ServiceName)
	}
	return "spec.takeOver: the old pods are gone: remove this field"
}

// keptTargets tells of each port of the latest revision that does not lead where the spec says.
func keptTargets(o *observe.Observed) (texts []string) {
	for i, port := range o.Ports(o.Latest) {
		if port.Asked == port.Target || port.Asked == 0 || o.Trial.Pending {
			continue
		}
		path := fmt.Sprintf("spec.service.ports[%d].targetPort", i)
		if !spec.ListsPorts(o.Spec.RolloutSpec) {
			path = spec.BackendPorts(o.Spec.RolloutSpec)[0].Path.String()
		}
		texts = append(texts, fmt.Sprintf("%s: %s keeps %d, where it has been reached; another target begins with a new template", path, o.Latest.Name, port.Target))
	}
	return texts
}
