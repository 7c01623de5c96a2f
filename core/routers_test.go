package core_test

import (
	"maps"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestAChangeOfRouterMovesNoWeight(t *testing.T) {
	for name, test := range map[string]struct {
		// found is what the user's object says before Ballast has written to it.
		found traffic.Split
		// selecting says that the two Services already select their revisions.
		selecting, leftover bool
	}{
		"to an object at rest":                     {found: traffic.Split{"stable": traffic.Full}, leftover: true},
		"to an object at rest, with selectors":     {found: traffic.Split{"stable": traffic.Full}, leftover: true, selecting: true},
		"to an object without weights":             {found: traffic.Split{"stable": 5000, "canary": 5000}, leftover: true, selecting: true},
		"to a plugin":                              {leftover: true, selecting: true},
		"to a plugin, with no old object to read":  {selecting: true},
		"to an object, with no old object to read": {found: traffic.Split{"stable": traffic.Full}},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps("{setWeight: 75}, {pause: {}}", "dynamicStableScale: true"))
			c.release("v2")
			c.Run(time.Hour)
			c.expect("v1 1 at 25.0%, v2 3 at 75.0%")

			rollout := c.Rollout().DeepCopy()
			rollout.Generation++
			rollout.Spec.Ingress = nil
			overlay(t, rollout, "strategy: {canary: {stableService: stable, canaryService: canary, trafficRouting: {smi: {}}}}")
			container := &snapshot.Snapshot{
				Rollout: rollout, ReplicaSets: c.ReplicaSets(), Named: map[spec.Reference]k8s.Object{},
			}
			if container.Route.Split = test.found; test.leftover {
				container.Route.Leftover, container.Route.LeftoverSplit = true, c.Plan().Split()
			}
			for image, fixed := range map[string]string{"v1": "stable", "v2": "canary"} {
				own := c.Get(kinds.Service, c.replicaSet(image).Name).(*corev1.Service)
				container.Services = append(container.Services, own)
				list := func(service string) {
					slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{discoveryv1.LabelServiceName: service}}}
					for _, pod := range c.pods(image) {
						slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{TargetRef: &corev1.ObjectReference{Name: pod.Name}})
					}
					container.EndpointSlices = append(container.EndpointSlices, slice)
				}
				list(own.Name)
				service := c.Get(kinds.Service, fixed).(*corev1.Service).DeepCopy()
				if test.selecting {
					service.Spec.Selector[v1alpha1.HashLabel] = own.Spec.Selector[v1alpha1.HashLabel]
					list(fixed)
				}
				container.Named[spec.Reference{Kind: kinds.Service, Name: fixed}] = service
			}

			decision := core.Decide(container, c.Now)
			planned, reported := traffic.Split{}, traffic.Split{}
			if decision.Moves.Plan() != nil {
				for _, backend := range decision.Moves.Plan().Backends {
					planned[backend.Hash] = backend.Weight
				}
			}
			for _, revision := range decision.Status.Traffic {
				reported[revision.PodTemplateHash] = traffic.FromPercent(revision.Weight)
			}
			if want := c.Weights(); !maps.Equal(planned, want) || !maps.Equal(reported, want) {
				t.Errorf("the plan has %v and status %v, want %v", planned, reported, want)
			}
		})
	}
}

func TestAChangeToSkipperMovesNoWeight(t *testing.T) {
	c := running(t, steps("{setWeight: 75}, {pause: {}}", "dynamicStableScale: true, stableService: stable, canaryService: canary, trafficRouting: {smi: {}}"))
	c.release("v2")
	c.Run(time.Hour)
	c.Edit(func(r *v1alpha1.Rollout) {
		r.Spec.Strategy.Canary.TrafficRouting = nil
		overlay(t, r, withIngress)
	})
	for range 10 {
		c.Turn()
		c.expect("v1 1 at 25.0%, v2 3 at 75.0%")
	}
	if split := c.Plan().Split(); split[c.replicaSet("v2").Name] != 7500 {
		t.Errorf("the Ingress has %v", split)
	}
}
