package model

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func isStableName(service *corev1.Service) bool {
	return strings.HasPrefix(service.Name, "inside")
}

func (s *simulation) changeStableName() {
	if s.hasCallers {
		s.stableName = pick(s.rand, "inside", "inside-too", "")
		s.edit("stableName "+s.stableName, func(r *v1alpha1.Rollout) { s.fit(&r.Spec) })
	}
}

// lostCall asks whether a caller inside the cluster would be answered, by each Service that has had pods.
func (p *promises) lostCall() string {
	// Without a router, maxUnavailable may ask for an outage. P1 checks that it does.
	stays := func(pod *corev1.Pod) bool {
		set := get[*appsv1.ReplicaSet](p.c, kinds.ReplicaSet, pod.GenerateName)
		return isReady(pod) && pod.DeletionTimestamp == nil && (set == nil || *set.Spec.Replicas > 0)
	}
	if !p.routed() && !slices.ContainsFunc(p.c.Pods(), stays) {
		clear(p.called)
		return ""
	}
	for _, service := range all[*corev1.Service](p.c, kinds.Service) {
		if !isStableName(service) {
			continue
		}
		pods := p.c.Endpoints(service.Name)
		if len(pods) == 0 && p.called[service.UID] {
			return fmt.Sprintf("P3: %s has no pods for its callers", service.Name)
		}
		for _, name := range pods {
			pod := get[*corev1.Pod](p.c, kinds.Pod, name)
			if pod == nil {
				return fmt.Sprintf("P4: %s sends callers to %s, which is gone", service.Name, name)
			}
			p.called[service.UID] = p.called[service.UID] || (pod.DeletionTimestamp == nil && p.rollout().Status.StableRS != "") // not a first revision that is being replaced
			for _, port := range get[*discoveryv1.EndpointSlice](p.c, kinds.EndpointSlice, service.Name).Ports {
				if *port.Port != pod.Spec.Containers[0].Ports[0].ContainerPort {
					return fmt.Sprintf("P9: %s calls %s at %d, where it does not listen", service.Name, name, *port.Port)
				}
			}
		}
	}
	return ""
}

func (p *promises) checkStableName(old, updated *corev1.Service) {
	if updated == nil {
		require(spec.StableName(p.spec()) != old.Name, "P9: %s is deleted while the spec names it", old.Name)
		return
	}
	for _, port := range updated.Spec.Ports {
		renamed := func(was corev1.ServicePort) bool { return (was.Port == port.Port) != (was.Name == port.Name) }
		require(!slices.ContainsFunc(old.Spec.Ports, renamed), "P9: port %d of %s is renamed", port.Port, old.Name)
	}
}

// checkCallersHaveLeft lets a revision's last ready pod go only once its callers have moved, or if they have nowhere to go.
func (p *promises) checkCallersHaveLeft(old, updated *appsv1.ReplicaSet) {
	if old == nil || updated == nil || *old.Spec.Replicas == 0 || *updated.Spec.Replicas > 0 || *p.spec().Replicas == 0 {
		return
	}
	hasPods := func(set *appsv1.ReplicaSet) bool {
		reachable := !p.hasRouter() || (len(p.seen.Endpoints(set.Name)) > 0 && slices.ContainsFunc(p.seen.Services, func(s *corev1.Service) bool { return s.Name == set.Name }))
		return reachable && set.Status.AvailableReplicas > 0 && *set.Spec.Replicas > 0
	}
	if !hasPods(old) || !slices.ContainsFunc(p.seen.ReplicaSets, func(other *appsv1.ReplicaSet) bool { return other.Name != old.Name && hasPods(other) }) {
		return
	}
	for _, service := range p.seen.Services {
		require(!isStableName(service) || service.Spec.Selector[v1alpha1.HashLabel] != old.Labels[v1alpha1.HashLabel],
			"P2: %s loses its last pod while %s selects it", old.Name, service.Name)
	}
}

func (p *promises) checkStableNameAtEnd() {
	rollout := p.c.Rollout()
	asked, status := spec.StableName(&rollout.Spec), &rollout.Status
	require(asked == "" || p.c.Get(kinds.Service, asked) != nil, "P6: the Service %s is never made", asked)
	for _, service := range all[*corev1.Service](p.c, kinds.Service) {
		if !isStableName(service) {
			continue
		}
		selects := service.Spec.Selector[v1alpha1.HashLabel]
		if service.Spec.Selector[appsv1.DefaultDeploymentUniqueLabelKey] == "old" {
			selects = v1alpha1.TakenOver
		}
		require(selects == status.StableRS || entryOf(status, status.StableRS).DesiredWeight == 0, "P6: %s ends at %s, which is not stable", service.Name, selects)
		require(service.Name == asked || status.StableRS != status.CurrentPodHash || status.ManualTraffic, "P6: %s is never removed", service.Name)
	}
}
