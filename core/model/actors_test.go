package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// newCluster makes up a valid Rollout: a strategy, a way of routing, and some of the options.
func (s *simulation) newCluster() {
	labels := map[string]string{"app": "shop"}
	rollout := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}, Spec: v1alpha1.RolloutSpec{
		Replicas:             ptr.To(pick[int32](s.rand, 1, 2, 3, 4, 7, 10)),
		Selector:             &metav1.LabelSelector{MatchLabels: labels},
		RevisionHistoryLimit: ptr.To(pick[int32](s.rand, 0, 1, 10)),
		Template: &corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "v0", Ports: []corev1.ContainerPort{{ContainerPort: 8080}}}}},
		},
	}}
	made := &rollout.Spec
	strategy := pick(s.rand, "canary", "canary", "canary", "canary", "blueGreen", "batches")
	router := pick(s.rand, "ingress", "ingress", "ingress", "ingress", "external", "services", "none")
	if strategy != "canary" && router == "services" {
		router = "none"
	}
	s.shape = strategy + " by " + router
	switch router {
	case "ingress":
		made.Ingress = &traffic.IngressSpec{Hosts: []string{"shop.example.org"}, BackendPort: intstr.FromInt32(8080)}
	case "external":
		made.ExternalIngress = &v1alpha1.ExternalIngress{BackendPort: intstr.FromInt32(8080)}
	}

	var scaleDown v1alpha1.ScaleDown
	if router != "none" || strategy == "blueGreen" {
		scaleDown.ScaleDownDelaySeconds = ptr.To(pick[int32](s.rand, 5, 12))
		scaleDown.AbortScaleDownDelaySeconds = ptr.To(pick[int32](s.rand, 5, 12, 0))
		if s.chance(0.15) {
			made.Autoscaler = &v1alpha1.Autoscaler{MinReplicas: ptr.To(pick[int32](s.rand, 1, 2)), MaxReplicas: pick[int32](s.rand, 4, 12)}
		}
	}
	switch strategy {
	case "canary":
		made.Strategy.Canary = s.newCanary(router, scaleDown, made.Autoscaler != nil)
	case "blueGreen":
		made.Strategy.BlueGreen = &v1alpha1.BlueGreenStrategy{
			ActiveService: "stable", PreviewService: pick(s.rand, "", "canary"), ScaleDown: scaleDown,
			PreviewReplicaCount: pick(s.rand, nil, ptr.To[int32](1)), AutoPromotionEnabled: ptr.To(s.chance(0.5)), AutoPromotionSeconds: pick[int32](s.rand, 0, 5),
		}
	case "batches":
		made.Strategy.Batches = &v1alpha1.BatchesStrategy{
			NumBatches: ptr.To(pick[int32](s.rand, 1, 2, 4)), BatchPartition: pick(s.rand, nil, ptr.To[int32](0)), ScaleDown: scaleDown,
			RolloutWebhooks: []v1alpha1.Webhook{{Type: pick(s.rand, v1alpha1.InitializeRollout, v1alpha1.FinalizeRollout), URL: "http://hook"}},
		}
		if router == "none" && s.chance(0.5) {
			made.Strategy.Batches.RolloutStrategy = v1alpha1.DecreaseFirst
		}
	}
	if errs := spec.Validate(rollout, spec.Options{}); len(errs) > 0 {
		s.newCluster()
		return
	}

	s.Cluster = New(rollout, spec.Options{ClusterDomains: pick(s.rand, nil, []string{"example.org"})})
	s.Verifies = router == "ingress" && s.chance(0.5)
	s.SetLoad(pick[int32](s.rand, 0, 3, 8))
	for _, name := range []string{"stable", "canary"} {
		s.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.ServiceSpec{Selector: labels}})
	}
	if router == "services" {
		s.set(routeKind, "", &traffic.Plan{Backends: []traffic.Backend{{Service: "stable", Weight: traffic.Full}}})
	}
	s.deliverAll()
	text, _ := json.Marshal(made)
	s.log = append(s.log, func() string { return fmt.Sprintf("verifies: %t, %s", s.Verifies, text) })
}

func (s *simulation) newCanary(router string, scaleDown v1alpha1.ScaleDown, autoscaled bool) *v1alpha1.CanaryStrategy {
	canary := &v1alpha1.CanaryStrategy{Steps: s.newSteps(router), ScaleDown: scaleDown, DynamicStableScale: router != "none" && s.chance(0.5)}
	if !autoscaled {
		canary.MaxSurge = pick(s.rand, nil, nil, ptr.To(intstr.FromInt32(0)), ptr.To(intstr.FromInt32(1)), ptr.To(intstr.FromString("30%")))
	}
	canary.MaxUnavailable = pick(s.rand, nil, ptr.To(intstr.FromInt32(0)), ptr.To(intstr.FromInt32(1)))
	if router != "none" && s.chance(0.1) {
		canary.MinPodsPerReplicaSet = ptr.To[int32](2)
	}
	if s.chance(0.1) {
		canary.CanaryMetadata = &traffic.Metadata{Labels: map[string]string{"role": "canary"}}
	}
	if router == "services" {
		canary.TrafficRouting = &v1alpha1.TrafficRouting{SMI: &traffic.SMISpec{}}
	}
	if router == "services" || s.chance(0.15) {
		if canary.StableService, canary.CanaryService = "stable", "canary"; s.chance(0.3) {
			canary.StableService, canary.CanaryService, canary.PingPong = "", "", &v1alpha1.PingPong{PingService: "stable", PongService: "canary"}
		}
	}
	return canary
}

func (s *simulation) newSteps(router string) []v1alpha1.CanaryStep {
	steps := make([]v1alpha1.CanaryStep, s.rand.IntN(7))
	for i := range steps {
		switch step, kind := &steps[i], s.rand.IntN(20); {
		case kind < 3:
			step.Pause = &v1alpha1.Pause{}
		case kind < 6:
			step.Pause = &v1alpha1.Pause{Duration: ptr.To(intstr.FromInt(s.rand.IntN(8)))}
		case kind == 6 && router != "none":
			step.SetCanaryScale = pick(s.rand, &v1alpha1.SetCanaryScale{Replicas: ptr.To[int32](2)}, &v1alpha1.SetCanaryScale{MatchTrafficWeight: true})
		case kind == 7 && router == "ingress":
			step.SetHeaderRoute = &traffic.HeaderRoute{Name: "testers", Match: []traffic.HeaderMatch{{HeaderName: "Tester", HeaderValue: traffic.StringMatch{Exact: "yes"}}}}
		case kind == 8 && router == "ingress":
			step.Experiment = &v1alpha1.Experiment{Duration: "4s", Templates: []v1alpha1.ExperimentTemplate{{Name: "baseline", SpecRef: "stable", Weight: ptr.To(5.0)}}}
		default:
			step.SetWeight = ptr.To(pick(s.rand, 0, 0.1, 10, 25, 33.33, 50, 80, 100))
		}
	}
	return steps
}

func (s *simulation) newImage() {
	s.images++
	s.setImage(s.images)
}

func (s *simulation) setImage(number int) {
	s.say("image v%d", number)
	s.Edit(func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = fmt.Sprintf("v%d", number) })
}

func (s *simulation) promote() {
	if len(s.Rollout().Status.PauseConditions) > 0 {
		s.say("promote")
		s.Edit(func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil })
	}
}

func (s *simulation) userAction() {
	edit := func(what string, change func(*v1alpha1.Rollout)) {
		s.say("%s", what)
		s.Edit(change)
	}
	made := &s.Rollout().Spec
	switch s.rand.IntN(16) {
	case 0, 1:
		s.newImage()
	case 2, 3:
		s.setImage(s.rand.IntN(s.images + 1))
	case 4, 5:
		edit("abort", func(r *v1alpha1.Rollout) { r.Status.Abort = true })
	case 6, 7:
		edit("retry", func(r *v1alpha1.Rollout) { r.Status.Abort = false })
	case 8:
		edit("promote fully", func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	case 9:
		replicas := pick[int32](s.rand, 0, 1, 2, 3, 5, 5, 8, 8, 12)
		edit(fmt.Sprint("scale to ", replicas), func(r *v1alpha1.Rollout) { r.Spec.Replicas = &replicas })
	case 10:
		edit(fmt.Sprint("paused: ", !made.Paused), func(r *v1alpha1.Rollout) { r.Spec.Paused = !r.Spec.Paused })
	case 11:
		s.changePlan()
	case 12, 13:
		s.changeTraffic()
	case 14:
		edit("restart", func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: s.Now} })
	case 15:
		selected := pick(s.rand, "shop", "shop", "shop", "typo")
		edit("select "+selected, func(r *v1alpha1.Rollout) { r.Spec.Selector.MatchLabels["app"] = selected })
	}
}

func (s *simulation) changePlan() {
	updated := s.Rollout().DeepCopy()
	switch strategy := updated.Spec.Strategy; {
	case strategy.Batches != nil:
		strategy.Batches.BatchPartition = ptr.To(int32(s.rand.IntN(4)))
	case strategy.Canary != nil:
		strategy.Canary.Steps = s.newSteps(map[bool]string{true: "ingress", false: "none"}[updated.Spec.Ingress != nil])
	}
	if len(spec.Validate(updated, s.Options)) == 0 {
		text, _ := json.Marshal(updated.Spec.Strategy)
		s.say("strategy %s", text)
		s.Edit(func(r *v1alpha1.Rollout) { r.Spec = updated.Spec })
	}
}

func (s *simulation) changeTraffic() {
	if made := s.Rollout().Spec; made.Ingress == nil && made.ExternalIngress == nil {
		return
	}
	var targets []v1alpha1.TrafficTarget
	for range s.rand.IntN(4) {
		revision := pick(s.rand, intstr.FromString("stable"), intstr.FromString("latest"), intstr.FromInt(1+s.rand.IntN(s.images+1)))
		targets = append(targets, v1alpha1.TrafficTarget{Revision: revision, Weight: pick(s.rand, 1, 1, 2.5, 50)})
	}
	text, _ := json.Marshal(targets)
	s.say("traffic %s", text)
	s.Edit(func(r *v1alpha1.Rollout) {
		r.Spec.Traffic, r.Spec.Lifecycle = targets, &v1alpha1.Lifecycle{ScaledownTTLSeconds: ptr.To[int32](15)}
	})
}

func (s *simulation) fault() {
	pods := s.Pods()
	switch kind := s.rand.IntN(10); {
	case kind < 7 && len(pods) > 0:
		pod := pick(s.rand, pods...)
		hash, whole, ready := pod.Labels[v1alpha1.HashLabel], s.chance(0.4), !isReady(pod)
		s.say("ready: %t for %s, with its whole revision: %t", ready, pod.Name, whole)
		s.damaged = true
		for _, other := range pods {
			if other == pod || (whole && other.Labels[v1alpha1.HashLabel] == hash) {
				s.SetReady(other, ready)
			}
		}
	case kind == 7 && s.Verifies:
		s.say("the router stops polling")
		s.routerDownTill, s.routerStalled = s.Now.Add(time.Duration(s.rand.IntN(30))*tick), true
	case kind == 8:
		for _, r := range s.records {
			if r.kind == kinds.Service && r.child && r.current != nil && s.chance(0.5) {
				s.say("someone deletes the Service %s", r.name)
				s.damaged, s.vandalised = true, true
				s.Delete(r.kind, r.name)
			}
		}
	}
}

func describe(kind *k8s.Kind, before, after any) string {
	switch value := after.(type) {
	case nil:
		return "delete " + kind.Name + " " + before.(k8s.Object).GetName()
	case *traffic.Plan:
		return fmt.Sprintf("route %v, %d managed", value.Backends, len(value.Routes))
	case *appsv1.ReplicaSet:
		return fmt.Sprintf("%s (%s) to %d pods; %d ready", value.Name, value.Spec.Template.Spec.Containers[0].Image, *value.Spec.Replicas, value.Status.ReadyReplicas)
	case *corev1.Service:
		return fmt.Sprintf("Service %s selects %s", value.Name, value.Spec.Selector[v1alpha1.HashLabel])
	case *autoscalingv2.HorizontalPodAutoscaler:
		return fmt.Sprintf("autoscaler %s from %d %s", value.Name, *value.Spec.MinReplicas, value.Annotations["ballast.dev/prescaling"])
	case *v1alpha1.Rollout:
		status := value.Status
		text := fmt.Sprintf("  status stable=%.3s step=%d", status.StableRS, ptr.Deref(status.CurrentStepIndex, 0))
		for _, r := range status.Traffic {
			text += fmt.Sprintf(" [%.3s %v/%v%% %d/%d%s]", r.PodTemplateHash, r.Weight, r.DesiredWeight, r.ReadyReplicas, r.Replicas, map[bool]string{true: " draining"}[r.Drain != nil])
		}
		return text + " " + cmp.Or(status.Message, string(status.Phase))
	}
	return "write " + kind.Name + " " + after.(k8s.Object).GetName()
}
