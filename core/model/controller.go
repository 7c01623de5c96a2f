package model

import (
	"reflect"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// fate is what becomes of a write.
type fate int

const (
	succeeds fate = iota
	fails
	// losesReply happens, but the controller takes it for failed.
	losesReply
	// killsController happens, and is the controller's last.
	killsController
)

// passState is what one pass of the controller knows beside its cache.
type passState struct {
	live            bool
	failed, crashed bool
	accepted        bool
	written         *traffic.Plan
	cause           string
}

// pass does what the real controller does in one: decide and write until nothing changes, then store the status.
func (c *Cluster) pass() (decision core.Decision) {
	var state passState
	var container *snapshot.Snapshot
	for round := 1; ; round++ {
		container = c.collect(&state)
		if decision = core.Decide(container, c.Now); c.afterDecision != nil {
			c.afterDecision(decision)
		}
		if decision.NeedsLiveView && !state.live {
			state.live = true
			c.deliverAll()
			continue
		}
		if round >= 5 || (state.failed && !state.accepted) || !c.reconcile(&state, container, &decision) || state.crashed {
			break
		}
	}

	if !decision.AwaitsRouter || !reflect.DeepEqual(state.written, decision.Moves.Plan()) {
		c.awaited, c.verdict = nil, nil
	} else if !reflect.DeepEqual(c.awaited, decision.Moves.Plan()) {
		c.awaited, c.verdict = decision.Moves.Plan(), nil
	}
	if call := decision.Hook; call != nil && (c.hook == nil || c.hook.ID != call.ID) {
		c.hook = &hook.Result{ID: call.ID}
		c.serial++
	}
	if !k8s.Equal(&container.Rollout.Status, &decision.Status) {
		updated := *container.Rollout
		updated.Status = decision.Status
		if c.write(&state, kinds.Rollout, updated.Name, container.Rollout, &updated) {
			c.Events = append(c.Events, decision.Events...)
		}
	}
	if state.crashed {
		c.awaited, c.verdict, c.hook = nil, nil, nil
		c.deliverAll()
	}
	return decision
}

func (c *Cluster) collect(state *passState) *snapshot.Snapshot {
	rollout := c.records[0].cached.(*v1alpha1.Rollout)
	if c.validated != rollout.Generation {
		c.validated, c.invalid = rollout.Generation, spec.Validate(rollout, c.Options)
	}
	container := &snapshot.Snapshot{
		Rollout: rollout, Options: c.Options, Invalid: c.invalid, Live: state.live, Hook: c.hook,
		Named: map[spec.Reference]k8s.Object{}, AnalysisTemplates: c.Templates,
	}
	var pods []*corev1.Pod
	plan := state.written
	for _, r := range c.records[1:] {
		switch value := r.cached.(type) {
		case *traffic.Plan:
			plan = value
		case *[]string:
			slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{discoveryv1.LabelServiceName: r.name}}}
			for _, pod := range *value {
				slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{TargetRef: &corev1.ObjectReference{Name: pod}})
			}
			container.EndpointSlices = append(container.EndpointSlices, slice)
		case *corev1.Pod:
			pods = append(pods, value)
		case k8s.Object:
			collectObject(container, r, value)
		}
	}
	if container.NeedsPods() {
		container.Pods = pods
	}

	route := &container.Route
	route.Cause, route.Confirmed, route.ConfirmedAt = state.cause, state.written, c.Now
	if c.Verifies {
		route.Confirmed = c.verdict
	}
	if plan != nil {
		route.Split, route.Subsets = plan.Split(), map[string]string{plan.Stable.Service: plan.Stable.Hash, plan.Canary.Service: plan.Canary.Hash}
	}
	if state.failed {
		container.Failure = "a write has failed"
	}
	return container
}

func collectObject(container *snapshot.Snapshot, r *record, object k8s.Object) {
	switch {
	case !r.child:
		container.Named[spec.Reference{Kind: r.kind, Name: r.name}] = object
	case r.kind == kinds.ReplicaSet:
		container.ReplicaSets = append(container.ReplicaSets, object.(*appsv1.ReplicaSet))
	case r.kind == kinds.Service:
		container.Services = append(container.Services, object.(*corev1.Service))
	case r.kind == kinds.Autoscaler:
		container.Autoscalers = append(container.Autoscalers, object.(*autoscalingv2.HorizontalPodAutoscaler))
	case r.kind == kinds.ConfigMap:
		container.ConfigMaps = append(container.ConfigMaps, object)
	case r.kind == kinds.AnalysisRun:
		container.AnalysisRuns = append(container.AnalysisRuns, object.(*v1alpha1.AnalysisRun))
	case r.kind == kinds.CredentialSet:
		container.CredentialSets = append(container.CredentialSets, object)
	}
}

func (c *Cluster) reconcile(state *passState, container *snapshot.Snapshot, decision *core.Decision) (changed bool) {
	if decision.Moves.Plan() == nil || !reflect.DeepEqual(container.Route.Split, decision.Moves.Plan().Split()) {
		c.basis = container
	}
	state.failed, state.accepted = false, false
	for _, change := range decision.Services {
		changed = c.apply(state, container.Rollout, change) || changed
	}
	if plan := decision.Moves.Plan(); plan != nil {
		news := !reflect.DeepEqual(state.written, plan)
		changed = changed || (news && (decision.AwaitsRouter || container.Route.Split == nil))
		if !reflect.DeepEqual(container.Route.Split, plan.Split()) {
			state.cause = decision.Moves.Cause()
		}
		var existing any
		if r := c.record(routeKind, ""); r != nil {
			existing = r.cached
		}
		state.written = plan
		if container.Rollout.Spec.ExternalIngress == nil && !reflect.DeepEqual(existing, plan) {
			changed, c.awaited, c.verdict = true, nil, nil
			if !c.write(state, routeKind, "", existing, plan) {
				state.written = nil
			}
		}
		state.accepted = news && state.written != nil && decision.AwaitsRouter
	}
	for _, change := range decision.Changes {
		changed = c.apply(state, container.Rollout, change) || changed
	}
	for _, pod := range decision.Moves.Evictions() {
		if current := get[*corev1.Pod](c, kinds.Pod, pod.Name); current == pod && !state.crashed {
			c.terminate(current)
		}
		c.record(kinds.Pod, pod.Name).refresh()
		changed = true
	}
	return changed
}

// apply reports whether the change needed a write.
func (c *Cluster) apply(state *passState, rollout *v1alpha1.Rollout, change k8s.Change) bool {
	updated, differs, err := k8s.Resolve(names.Owner(rollout), change)
	if err != nil || !differs {
		return false
	}
	var existing any
	if change.Existing != nil {
		existing = change.Existing
	}
	if updated == nil {
		c.write(state, change.Kind, change.Existing.GetName(), existing, nil)
		return true
	}
	if existing == nil {
		updated.SetUID(types.UID(strconv.Itoa(c.serial)))
	}
	if replicaSet, ok := updated.(*appsv1.ReplicaSet); ok && (existing == nil || !reflect.DeepEqual(replicaSet.Spec, existing.(*appsv1.ReplicaSet).Spec)) {
		replicaSet.Generation++
	}
	c.write(state, change.Kind, updated.GetName(), existing, updated)
	if r := c.record(change.Kind, updated.GetName()); r != nil && !change.PatchOnly {
		r.child = true
	}
	return true
}

// write stores a value unless the object has changed since it was read. Whatever happens, the cache then knows the object.
func (c *Cluster) write(state *passState, kind *k8s.Kind, name string, read, value any) bool {
	if state.crashed {
		return false
	}
	r := c.record(kind, name)
	var before any
	if r != nil {
		before = r.current
		r.refresh()
	}
	if before != read {
		c.serial++
		return false
	}
	outcome := succeeds
	if c.fate != nil {
		outcome = c.fate()
	}
	if c.Refuses != nil && c.Refuses(kind, before == nil) {
		outcome = fails
	}
	if outcome != fails {
		c.set(kind, name, value).refresh()
		if c.afterWrite != nil {
			c.afterWrite(kind, before, value)
		}
	}
	state.failed = state.failed || outcome == fails || outcome == losesReply
	state.crashed = outcome == killsController
	return outcome == succeeds
}
