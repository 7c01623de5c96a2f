package model

import (
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (s *simulation) newImage() {
	s.images++
	s.setImage(fmt.Sprint("v", s.images))
}

// setImage edits the template, wherever it is.
func (s *simulation) setImage(image string) {
	s.say("image %s", image)
	if s.Rollout().Spec.WorkloadRef == nil {
		s.Edit(func(r *v1alpha1.Rollout) {
			if s.follows {
				r.Spec.Template.Labels[v1alpha1.VersionLabel] = image
			}
			if r.Spec.Template.Spec.Containers[0].Image = image; s.habits != (habits{}) {
				s.fit(&r.Spec)
			}
		})
		return
	}
	deployment := s.workload().DeepCopy()
	deployment.Spec.Template.Spec.Containers[0].Image, deployment.Generation = image, deployment.Generation+1
	s.Put(kinds.Deployment, deployment)
}

func (c *Cluster) workload() *appsv1.Deployment {
	return get[*appsv1.Deployment](c, kinds.Deployment, "workload")
}

func (s *simulation) promote() {
	if len(s.Rollout().Status.PauseConditions) > 0 {
		s.say("promote")
		s.Edit(func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil })
	}
}

func (s *simulation) edit(what string, change func(*v1alpha1.Rollout)) {
	s.say("%s", what)
	s.Edit(change)
}

func (s *simulation) userAction() {
	switch s.rand.IntN(31) {
	case 29:
		s.changeStableName()
	case 30:
		s.disturbTakeOver()
	case 23, 24, 25:
		s.send(v1alpha1.VerbRollback)
	case 26, 27:
		s.send(pick(s.rand, v1alpha1.VerbAbort, v1alpha1.VerbRetry, v1alpha1.VerbPromoteFull, v1alpha1.VerbPromoteFull))
	case 28:
		s.withdraw()
	case 22:
		if s.Rollout().Spec.Autoscaler != nil && !s.changesBounds && s.chance(0.5) {
			s.edit("remove the autoscaler, and replicas", func(r *v1alpha1.Rollout) { r.Spec.Autoscaler, r.Spec.Replicas = nil, ptr.To[int32](1) })
		}
	case 21:
		s.toggleGuard()
	case 0, 1:
		s.newImage()
	case 2, 3:
		s.setImage(fmt.Sprint("v", s.rand.IntN(s.images+1)))
	case 4, 5:
		s.edit("abort", func(r *v1alpha1.Rollout) { r.Status.Abort = true })
	case 6, 7:
		s.edit("retry", func(r *v1alpha1.Rollout) { r.Status.Abort = false })
	case 8:
		s.edit("promote fully", func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
	case 9:
		replicas := pick[int32](s.rand, 0, 1, 2, 3, 5, 5, 8, 8, 12)
		s.edit(fmt.Sprint("scale to ", replicas), func(r *v1alpha1.Rollout) { r.Spec.Replicas = &replicas })
	case 10:
		s.edit(fmt.Sprint("paused: ", !s.Rollout().Spec.Paused), func(r *v1alpha1.Rollout) { r.Spec.Paused = !r.Spec.Paused })
	case 11:
		s.changeSteps()
	case 12, 13:
		s.changeTraffic()
	case 14:
		s.edit("restart", func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: s.Now} })
	case 15:
		s.toggleWrongEdit()
	case 19, 20:
		s.editRoute()
	case 18:
		s.loseState()
	case 16:
		s.toggleTemplate()
	case 17:
		if s.router.isSkipper() && s.chance(0.3) {
			s.router = map[router]router{byIngress: byRouteGroup, byRouteGroup: byIngress}[s.router]
			s.edit("route by "+string(s.router), func(r *v1alpha1.Rollout) {
				s.router.applyTo(&r.Spec)
				s.fit(&r.Spec)
			})
		}
	}
}

// loseState leaves externalIngress out, whose route is the status itself.
func (s *simulation) loseState() {
	if s.router == byExternal {
		return
	}
	if s.chance(0.5) {
		s.say("status is lost")
		s.LoseStatus()
	} else {
		s.say("everything is restored from a backup")
		s.Restore()
	}
}

func (s *simulation) toggleGuard() {
	if s.Verifies && s.Rollout().Spec.Strategy.BlueGreen == nil {
		guard := pick(s.rand, nil, s.newGuard())
		s.edit("guard "+k8s.JSON(guard), func(r *v1alpha1.Rollout) { r.Spec.Guard = guard })
	}
}

func (s *simulation) toggleTemplate() {
	if s.Get(kinds.AnalysisTemplate, "once") == nil {
		s.say("the AnalysisTemplate is back")
		s.putTemplates()
	} else {
		s.say("someone deletes the AnalysisTemplate")
		s.Delete(kinds.AnalysisTemplate, "once")
	}
}

func (s *simulation) changeSteps() {
	updated := s.Rollout().DeepCopy()
	switch strategy := updated.Spec.Strategy; {
	case strategy.Batches != nil:
		strategy.Batches.BatchPartition = ptr.To(int32(s.rand.IntN(4)))
	case strategy.Canary != nil:
		strategy.Canary.Steps = s.newSteps()
	}
	if len(spec.Validate(updated, s.Options)) == 0 {
		s.edit("strategy "+k8s.JSON(updated.Spec.Strategy), func(r *v1alpha1.Rollout) { r.Spec = updated.Spec })
	}
}

func (s *simulation) changeTraffic() {
	if !s.router.isSkipper() && s.router != byExternal {
		return
	}
	var targets []v1alpha1.TrafficTarget
	for range s.rand.IntN(4) {
		revision := pick(s.rand, intstr.FromString("stable"), intstr.FromString("latest"), intstr.FromString(versionLabel), intstr.FromInt(1+s.rand.IntN(s.images+1)))
		targets = append(targets, v1alpha1.TrafficTarget{Revision: revision, Weight: pick(s.rand, 1, 1, 2.5, 50)})
	}
	s.edit("traffic "+k8s.JSON(targets), func(r *v1alpha1.Rollout) {
		r.Spec.Traffic, r.Spec.Lifecycle = targets, &v1alpha1.Lifecycle{ScaledownTTLSeconds: ptr.To[int32](15)}
	})
}

func (s *simulation) fault() {
	pods := s.Pods()
	switch kind := s.rand.IntN(11); {
	case kind < 7 && len(pods) > 0:
		pod := pick(s.rand, pods...)
		whole, ready := s.chance(0.4), !isReady(pod)
		s.say("ready: %t for %s, with its whole revision: %t", ready, pod.Name, whole)
		s.excuse()
		for _, other := range pods {
			if other == pod || (whole && other.GenerateName == pod.GenerateName) {
				s.SetReady(other, ready)
			}
		}
	case kind == 7 && s.Verifies:
		s.say("the router stops polling")
		s.routerDownTill = s.Now.Add(time.Duration(s.rand.IntN(30)) * tick)
	case kind == 10 && len(pods) > 0:
		pod := pick(s.rand, pods...)
		s.say("the kubelet evicts %s", pod.Name)
		s.excuse()
		s.FailPod(pod)
	case kind == 9:
		s.MetricsProblem = pick(s.rand, "", "it lacks the metric")
		s.say("Skipper's metrics have the problem %q", s.MetricsProblem)
		s.serial++
	case kind == 8:
		for _, service := range all[*corev1.Service](s.Cluster, kinds.Service) {
			if isChild(service) && s.chance(0.5) {
				s.say("someone deletes the Service %s", service.Name)
				s.excuse()
				s.Delete(kinds.Service, service.Name)
			}
		}
	}
}

func isChild(object k8s.Object) bool {
	_, isPod := object.(*corev1.Pod)
	return !isPod && object.GetLabels()[v1alpha1.RolloutLabel] != ""
}

// measure takes a measurement for some of the runs, and leaves the rest to the real assessment. A bad image fails only while it serves.
func (s *simulation) measure(chance float64) {
	for _, run := range s.AnalysisRuns() {
		if run.Status.Phase.Completed() || !s.chance(chance) {
			continue
		}
		hash, taken := run.Labels[v1alpha1.HashLabel], map[analysis.Turn]v1alpha1.Measurement{}
		for _, task := range analysis.Assess(run, nil, s.Now).Due {
			phase := v1alpha1.AnalysisSuccessful
			switch set := get[*appsv1.ReplicaSet](s.Cluster, kinds.ReplicaSet, "shop-"+hash); {
			case set != nil && isBad(imageOf(set)) && set.Status.ReadyReplicas > 0:
				phase = v1alpha1.AnalysisFailed
			case chance < 1 && s.chance(0.1):
				phase = v1alpha1.AnalysisInconclusive
			case chance < 1 && s.chance(0.3):
				phase = v1alpha1.AnalysisPending
			case chance == 1 && analysis.HasSucceeded(run):
				continue // or an endless run would never leave the cluster at rest
			}
			taken[task.Turn] = v1alpha1.Measurement{Phase: phase, FinishedAt: &metav1.MicroTime{Time: s.Now}}
		}
		updated := *run
		if updated.Status = analysis.Assess(run, taken, s.Now).Status; !k8s.Equal(&updated.Status, &run.Status) {
			s.say("the run %s is %s", run.Name, updated.Status.Phase)
			s.Put(kinds.AnalysisRun, &updated)
		}
	}
}

// nextMeasurement is when a run that the release may be waiting for is due, or the zero time.
func (s *simulation) nextMeasurement() (next time.Time) {
	for _, run := range s.AnalysisRuns() {
		if !analysis.HasSucceeded(run) && run.Annotations[names.ServingSinceAnnotation] != analysis.NotServing {
			next = earliest(next, analysis.Assess(run, nil, s.Now).WakeAt)
		}
	}
	return next
}

func imageOf(set *appsv1.ReplicaSet) string {
	return set.Spec.Template.Spec.Containers[0].Image
}
