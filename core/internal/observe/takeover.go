package observe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// The pods behind spec.takeOver are a revision without a ReplicaSet. Like any other it has a Service of Ballast's, with the
// ports that the route names, so routes, probes and the guard need know nothing of it, and the user's Service may go at any time.

// External reports whether the revision is the pods behind spec.takeOver, which Ballast neither starts nor stops.
func (r *Revision) External() bool {
	return r.Hash == v1alpha1.TakenOver
}

// TakingOver reports whether those pods are stable.
func (o *Observed) TakingOver() bool {
	return o.Stable != nil && o.Stable.External()
}

// addExternal adds that revision before it has a Service, and for as long as it is stable or a rollback could return to it.
func (o *Observed) addExternal() {
	stable := o.Stored.StableRS
	wanted := stable == v1alpha1.TakenOver ||
		(o.Spec.TakeOver != nil && (stable == "" || (o.Stored.PreviousStableRS == v1alpha1.TakenOver && len(o.oldPods()) > 0)))
	if wanted && o.Revisions.ByHash(v1alpha1.TakenOver) == nil {
		o.Revisions = o.Revisions.With(&Revision{Revision: names.Revision{Name: names.Child(o.Rollout.Name, v1alpha1.TakenOver), Hash: v1alpha1.TakenOver}})
	}
}

// placeExternal makes it stable unless the Rollout has served already. Until it has, removing the field takes that back.
// So it does once the old pods have gone too: nothing would ever bring them back.
func (o *Observed) placeExternal() {
	switch {
	case o.Serves():
		heir := o.Revisions.Newest(func(r *Revision) bool { return r.Weight == traffic.Full && r.Ready > 0 && !r.Temporary() })
		if o.Spec.TakeOver == nil && o.TakingOver() && o.Stable.Service != nil && o.Stable.Ready == 0 && heir != nil {
			o.Stable, o.Roles.Stable = heir, heir.Hash
		}
	case o.Spec.TakeOver != nil && o.Stored.StableRS == "" && o.Stable == nil:
		o.Stable, o.Roles.Stable = o.Revisions.ByHash(v1alpha1.TakenOver), v1alpha1.TakenOver
	case o.Spec.TakeOver == nil && o.TakingOver() && o.Stable.Service == nil:
		o.Stable, o.Roles.Stable = nil, ""
	}
}

// Serves reports whether any revision has weight.
func (o *Observed) Serves() bool {
	return o.Revisions.Newest(func(r *Revision) bool { return r.Weight > 0 }) != nil
}

// takeOverHold keeps the steps from beginning before Ballast's route leads to the old pods, and from passing with no pod of its own.
func (o *Observed) takeOverHold() *Hold {
	if o.TakingOver() && o.Demand.Pods == 0 {
		return &Hold{Phase: v1alpha1.Paused, Reason: "TakingOver", Message: "the old pods keep all requests until spec.replicas is above 0"}
	}
	if !o.TakingOver() || o.Serves() {
		return nil
	}
	message := wait.Join("taking over the route: waiting for "+o.Stable.Name+" to reach the old pods", o.Route.Probes[o.Stable.Name].Reason)
	return &Hold{Phase: v1alpha1.Progressing, Reason: "TakingOver", Message: message}
}

func unusableTakeOver(o *Observed) field.ErrorList {
	if !o.TakingOver() || o.Spec.TakeOver == nil {
		return nil
	}
	// Once the revision has its Service, that goes on as it is.
	if _, problem := o.findOldPods(); problem != nil && o.Stable.Service == nil {
		return field.ErrorList{problem}
	}
	// A route that stays ahead would send the new pods requests that no step has allowed.
	if o.Route.Outranked != "" && o.Latest.Replicas == 0 {
		return field.ErrorList{field.Forbidden(field.NewPath("spec", "takeOver"), o.Route.Outranked+": give the Rollout's route the same paths and path types")}
	}
	return nil
}

// OldPods is how the pods behind spec.takeOver are reached.
type OldPods struct {
	Selector map[string]string
	Port     int32
}

// OldPods follows the user's Service while that leads to pods which are not the Rollout's. Otherwise it is as the revision's own Service has it, or nil.
func (o *Observed) OldPods(r *Revision) *OldPods {
	if found, _ := o.findOldPods(); found != nil || r.Service == nil {
		return found
	}
	return &OldPods{r.Service.Spec.Selector, r.storedSettings().Backend}
}

// oldPods are the ready ones that the user's Service selects, but for those of Rollouts.
func (o *Observed) oldPods() []*corev1.Pod {
	return slices.DeleteFunc(slices.Clone(o.TakenOver.Pods), func(pod *corev1.Pod) bool {
		return pod.Labels[v1alpha1.RolloutLabel] == names.LabelValue(o.Rollout.Name) || pod.DeletionTimestamp != nil || ReadySince(pod) == nil
	})
}

func (o *Observed) findOldPods() (*OldPods, *field.Error) {
	asked, service, path := o.Spec.TakeOver, o.TakenOver.Service, field.NewPath("spec", "takeOver")
	if asked == nil {
		return nil, nil
	}
	unusable := func(why string) (*OldPods, *field.Error) {
		return nil, field.Invalid(path.Child("serviceName"), asked.ServiceName, why)
	}
	pods := o.oldPods()
	switch {
	case service == nil:
		return unusable("there is no such Service: correct the name or, if there is nothing to take over from, remove takeOver")
	case len(service.Spec.Selector) == 0:
		return unusable("this Service has no selector: name one that selects the pods")
	case len(pods) == 0:
		return unusable("this Service has no ready pod: mend that, or remove takeOver")
	}
	found := &OldPods{Selector: service.Spec.Selector, Port: o.targetBehind(service, asked.ServicePort)}
	if found.Port == 0 {
		return nil, field.Invalid(path.Child("servicePort"), asked.ServicePort.String(), "the Service has no such port, or no endpoints for it yet: use the number or name of one that leads to its pods")
	}
	// A Deployment's Service selects the new pods too, since they have the same labels.
	overlaps := func(r *Revision) bool {
		return !r.External() && (r.Source() == nil || o.mayAlsoSelect(found.Selector, r.Source().Template.Labels))
	}
	if o.Latest == nil || o.Revisions.Newest(overlaps) != nil {
		own := commonestHash(pods)
		if own == nil {
			return unusable("this Service would select the Rollout's pods too, and its own have no hash to tell them by: give the Rollout's template other labels")
		}
		found.Selector = labels.Merge(found.Selector, own)
	}
	return found, nil
}

func (o *Observed) mayAlsoSelect(selector, podLabels map[string]string) bool {
	for _, role := range []*traffic.Metadata{o.Spec.StableMetadata, o.Spec.CanaryMetadata} {
		if role != nil && labels.ValidatedSetSelector(selector).Matches(labels.Merge(podLabels, role.Labels)) {
			return true
		}
	}
	return labels.ValidatedSetSelector(selector).Matches(labels.Set(podLabels))
}

// commonestHash returns the label by which most of some pods' controller tells its templates apart, or nil.
func commonestHash(pods []*corev1.Pod) labels.Set {
	for _, key := range []string{appsv1.DefaultDeploymentUniqueLabelKey, v1alpha1.HashLabel, appsv1.ControllerRevisionHashLabelKey} {
		counts := map[string]int{}
		for _, pod := range pods {
			if hash := pod.Labels[key]; hash != "" {
				counts[hash]++
			}
		}
		if len(counts) > 0 {
			return labels.Set{key: slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return cmp.Compare(counts[a], counts[b]) })}
		}
	}
	return nil
}

// targetBehind is the pods' port behind one of a Service's, or 0. Only the endpoints have the number of a named one.
func (o *Observed) targetBehind(service *corev1.Service, name intstr.IntOrString) int32 {
	i := spec.IndexOfPort(service.Spec.Ports, name)
	if i < 0 {
		return 0
	}
	port := service.Spec.Ports[i]
	for _, slice := range o.TakenOver.EndpointSlices {
		at := slices.IndexFunc(slice.Ports, func(p discoveryv1.EndpointPort) bool { return ptr.Deref(p.Name, "") == port.Name })
		old := func(e discoveryv1.Endpoint) bool {
			return e.TargetRef != nil && slices.ContainsFunc(o.oldPods(), func(pod *corev1.Pod) bool { return pod.Name == e.TargetRef.Name })
		}
		if at >= 0 && port.TargetPort.Type == intstr.String && slices.ContainsFunc(slice.Endpoints, old) {
			return ptr.Deref(slice.Ports[at].Port, 0)
		}
	}
	return targetOf(port, nil)
}

// externalSettings lead every port that a route names to the old pods, by the protocol that the first route had.
func (o *Observed) externalSettings(r *Revision) *Settings {
	stored := r.storedSettings()
	settings := &Settings{Targets: Targets{Ports: map[string]int32{}, Protocol: cmp.Or(stored.Protocol, spec.BackendProtocol(o.Rollout, o.Options))}}
	if o.Spec.Autoscaler != nil {
		settings.Bounds = o.AskedBounds()
	}
	old := o.OldPods(r)
	if old == nil {
		return settings
	}
	routed := slices.Clone(o.Route.LivePorts)
	for _, backend := range spec.BackendPorts(o.Spec.RolloutSpec) {
		routed = append(routed, backend.Value)
	}
	wanted, _ := o.wantedPorts(r, nil, stored.Targets)
	for i, want := range wanted {
		if slices.ContainsFunc(routed, func(name intstr.IntOrString) bool { return spec.IndexOfPort(wanted, name) == i }) {
			r.ports, settings.Ports[portKey(want)] = append(r.ports, port{want, old.Port, old.Port}), old.Port
		}
	}
	settings.Backend = old.Port
	return settings
}

// TakeOverCaution tells of sizes that do not fit, since Ballast cannot scale the old pods, and says when the field has done its work.
func (o *Observed) TakeOverCaution() string {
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
	case len(o.oldPods()) > 0:
		return fmt.Sprintf("spec.takeOver: the old pods behind the Service %s get no more requests: delete them with their route, and remove this field", o.Spec.TakeOver.ServiceName)
	}
	return "spec.takeOver: the old pods are gone: remove this field"
}
