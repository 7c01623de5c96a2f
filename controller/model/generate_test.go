package model

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var podLabels = map[string]string{"app": "shop"}

// versionLabel is the same for every image, as after `set image`.
const versionLabel = "same"

// router is a way of routing that the simulation makes Rollouts for.
type router string

const (
	byIngress    router = "ingress"
	byRouteGroup router = "routegroup"
	byExternal   router = "external"
	bySMI        router = "smi"
	byGateway    router = "gateway"
	bySubsets    router = "subsets"
	byNginx      router = "nginx"
	byALB        router = "alb"
	byNothing    router = "none"
)

func (r router) isSkipper() bool { return r == byIngress || r == byRouteGroup }

func (r router) trafficRouting() *v1alpha1.TrafficRouting {
	switch r {
	case bySMI:
		return &v1alpha1.TrafficRouting{SMI: &traffic.SMISpec{}}
	case byGateway:
		return &v1alpha1.TrafficRouting{GatewayAPI: &traffic.GatewayAPISpec{HTTPRoute: "shop"}}
	case byNginx:
		return &v1alpha1.TrafficRouting{Nginx: &traffic.NginxSpec{StableIngress: "shop"}}
	case byALB:
		return &v1alpha1.TrafficRouting{ALB: &traffic.ALBSpec{Ingress: "shop", RootService: "shop", ServicePort: 8080}}
	case bySubsets:
		return &v1alpha1.TrafficRouting{Istio: &traffic.IstioSpec{
			VirtualService:  &traffic.VirtualServiceRef{Name: "shop"},
			DestinationRule: &traffic.DestinationRuleRef{Name: "shop", StableSubsetName: "old", CanarySubsetName: "new"},
		}}
	}
	return nil
}

func (r router) applyTo(made *v1alpha1.RolloutSpec) {
	made.Ingress, made.RouteGroup = nil, nil
	switch hosts := []string{"shop.example.org"}; r {
	case byIngress:
		made.Ingress = &traffic.IngressSpec{Hosts: hosts, BackendPort: intstr.FromInt32(8080)}
	case byRouteGroup:
		made.RouteGroup = &traffic.RouteGroupSpec{Hosts: hosts, BackendPort: 8080}
	case byExternal:
		made.ExternalIngress = &v1alpha1.ExternalIngress{BackendPort: intstr.FromInt32(8080)}
	}
}

// newCluster makes up a valid Rollout, with all that it names.
func (s *simulation) newCluster() {
	rollout := s.newRollout()
	for len(spec.Validate(rollout, spec.Options{})) > 0 {
		rollout = s.newRollout()
	}
	var deployment *appsv1.Deployment
	if made := &rollout.Spec; s.chance(0.12) {
		deployment = &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Name: "workload", Generation: 1},
			Spec:       appsv1.DeploymentSpec{Replicas: made.Replicas, Selector: made.Selector.DeepCopy(), Template: *made.Template},
		}
		deployment.Spec.Template.Spec.Containers[0].Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 10}}}
		made.Template, made.WorkloadRef = nil, &v1alpha1.WorkloadRef{
			Kind: "Deployment", Name: deployment.Name, ScaleDown: pick(s.rand, v1alpha1.ScaleDownNever, v1alpha1.ScaleDownOnSuccess, v1alpha1.ScaleDownProgressively),
		}
	}

	s.pickHabits(&rollout.Spec)
	if s.takesOver = s.router.isSkipper() && deployment == nil && !s.changesProtocol && len(spec.UserServices(&rollout.Spec)) == 0 && s.chance(0.15); s.takesOver {
		rollout.Spec.TakeOver = liveService()
	}
	if s.hasFreezes, s.follows = s.chance(0.2), deployment == nil && s.chance(0.15); s.follows {
		rollout.Spec.Follows, rollout.Spec.Template.Labels[v1alpha1.VersionLabel] = []v1alpha1.Leader{{Name: leaderName}}, "v0"
	}
	s.Cluster = New(rollout, spec.Options{ClusterDomains: pick(s.rand, nil, nil, nil, []string{"example.org"})})
	if s.takesOver {
		s.PutOldPods(podLabels, pick[int32](s.rand, 1, 3))
	}
	if deployment != nil {
		s.Put(kinds.Deployment, deployment)
	}
	s.Verifies = s.router.isSkipper() && (rollout.Spec.Guard != nil || s.chance(0.5))
	s.RequestsPerSecond, s.Failing = pick[int64](s.rand, 0, 100, 100, 100), isBad
	s.HeaderRequestsPerSecond = pick[int64](s.rand, 0, 10, 10)
	s.SetLoad(pick[int32](s.rand, 0, 3, 8))
	s.PutUserObjects(podLabels)
	s.putTemplates()
	if s.follows {
		s.putLeader("v0", "", 0, false)
	}
	s.deliverAll()
	s.log = append(s.log, func() string {
		return fmt.Sprintf("verifies: %t, load: %d, %s", s.Verifies, s.load, k8s.JSON(rollout.Spec))
	})
}

// isBad picks the images that answer with errors, and that analyses fail.
func isBad(image string) bool {
	return strings.HasSuffix(image, "3")
}

func (s *simulation) putTemplates() {
	for _, metric := range []v1alpha1.Metric{{Name: "once"}, {Name: "endless", Interval: "5s"}} {
		metric.Provider.Web, metric.OnNoData, metric.NoDataSeconds = &v1alpha1.WebMetric{URL: "http://metrics"}, v1alpha1.MetricNoDataWait, ptr.To[int32](10)
		s.Put(kinds.AnalysisTemplate, &v1alpha1.AnalysisTemplate{
			ObjectMeta: metav1.ObjectMeta{Name: metric.Name}, Spec: v1alpha1.AnalysisTemplateSpec{Metrics: []v1alpha1.Metric{metric}},
		})
	}
}

func analysisOf(template string) *v1alpha1.RolloutAnalysis {
	return &v1alpha1.RolloutAnalysis{Templates: []v1alpha1.AnalysisTemplateRef{{TemplateName: template}}}
}

func (s *simulation) newRollout() *v1alpha1.Rollout {
	rollout := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}, Spec: v1alpha1.RolloutSpec{
		Replicas:             ptr.To(pick[int32](s.rand, 1, 2, 3, 4, 7, 10)),
		Selector:             &metav1.LabelSelector{MatchLabels: podLabels},
		RevisionHistoryLimit: ptr.To(pick[int32](s.rand, 0, 1, 10)),
		Template: &corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels.Merge(podLabels, labels.Set{v1alpha1.VersionLabel: versionLabel})},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "v0", Ports: []corev1.ContainerPort{{ContainerPort: 8080}}}}},
		},
	}}
	made := &rollout.Spec
	strategy := pick(s.rand, "canary", "canary", "canary", "canary", "blueGreen", "batches")
	s.router = pick(s.rand, byIngress, byIngress, byRouteGroup, byRouteGroup, byExternal, pick(s.rand, bySMI, byGateway, bySubsets, byNginx, byALB), byNothing)
	if strategy != "canary" && s.router.trafficRouting() != nil {
		s.router = byNothing
	}
	s.shape = strategy + " by " + string(s.router)
	s.router.applyTo(made)

	var scaleDown v1alpha1.ScaleDown
	if s.router != byNothing || strategy == "blueGreen" {
		scaleDown.ScaleDownDelaySeconds = ptr.To(pick[int32](s.rand, 5, 12))
		scaleDown.AbortScaleDownDelaySeconds = ptr.To(pick[int32](s.rand, 5, 12, 0))
		if s.chance(0.15) {
			made.Autoscaler = &v1alpha1.Autoscaler{MinReplicas: ptr.To(pick[int32](s.rand, 1, 2)), MaxReplicas: pick[int32](s.rand, 4, 12)}
		}
	}
	if s.router.isSkipper() && strategy != "blueGreen" && s.chance(0.2) {
		made.Guard = s.newGuard()
	}
	if s.chance(0.15) {
		made.ProgressDeadlineSeconds, made.ProgressDeadlineAbort = ptr.To[int32](8), s.chance(0.7)
	}
	switch strategy {
	case "canary":
		made.Strategy.Canary = s.newCanary(scaleDown, made.Autoscaler != nil)
		if canary := made.Strategy.Canary; made.Guard != nil && s.chance(0.4) {
			canary.Steps = append([]v1alpha1.CanaryStep{{SetHeaderRoute: testers()}, {Pause: &v1alpha1.Pause{}}}, canary.Steps...)
		}
	case "blueGreen":
		made.Strategy.BlueGreen = &v1alpha1.BlueGreenStrategy{
			ActiveService: "stable", PreviewService: pick(s.rand, "", "canary"), ScaleDown: scaleDown,
			PreviewReplicaCount: pick(s.rand, nil, ptr.To[int32](1)), AutoPromotionEnabled: ptr.To(s.chance(0.5)), AutoPromotionSeconds: pick[int32](s.rand, 0, 5),
			PrePromotionAnalysis: pick(s.rand, nil, nil, analysisOf("once")), PostPromotionAnalysis: pick(s.rand, nil, nil, analysisOf("once")),
		}
		if s.router.isSkipper() && s.chance(0.3) {
			made.Strategy.BlueGreen.ActiveService, made.Strategy.BlueGreen.PreviewService = "", ""
		}
	case "batches":
		made.Strategy.Batches = s.newBatches(scaleDown)
	}
	return rollout
}

func (s *simulation) newGuard() *v1alpha1.Guard {
	return &v1alpha1.Guard{
		MinRequests: ptr.To[int32](20), NoDataSeconds: ptr.To[int32](15), OnNoData: pick(s.rand, "", v1alpha1.OnNoDataContinue), RetryOnStable: s.chance(0.6),
	}
}

func (s *simulation) newBatches(scaleDown v1alpha1.ScaleDown) *v1alpha1.BatchesStrategy {
	hooks := func(types ...v1alpha1.HookType) []v1alpha1.Webhook {
		return []v1alpha1.Webhook{{Type: pick(s.rand, types...), URL: "http://hook"}}
	}
	plan := &v1alpha1.BatchesStrategy{
		NumBatches: ptr.To(pick[int32](s.rand, 1, 2, 4)), BatchPartition: pick(s.rand, nil, ptr.To[int32](0)), ScaleDown: scaleDown,
		RolloutWebhooks: hooks(v1alpha1.InitializeRollout, v1alpha1.FinalizeRollout),
	}
	if s.chance(0.3) {
		plan.NumBatches, plan.RolloutBatches = nil, []v1alpha1.Batch{
			{Replicas: ptr.To(intstr.FromString("30%")), BatchRolloutWebhooks: hooks(v1alpha1.PreBatchRollout, v1alpha1.PostBatchRollout)}, {},
		}
	}
	if s.router == byNothing && s.chance(0.5) {
		plan.RolloutStrategy = v1alpha1.DecreaseFirst
	}
	return plan
}

func (s *simulation) newCanary(scaleDown v1alpha1.ScaleDown, autoscaled bool) *v1alpha1.CanaryStrategy {
	routed := s.router != byNothing
	canary := &v1alpha1.CanaryStrategy{Steps: s.newSteps(), ScaleDown: scaleDown, DynamicStableScale: routed && s.chance(0.5), TrafficRouting: s.router.trafficRouting()}
	if !autoscaled {
		canary.MaxSurge = pick(s.rand, nil, nil, ptr.To(intstr.FromInt32(0)), ptr.To(intstr.FromInt32(1)), ptr.To(intstr.FromString("30%")))
	}
	canary.MaxUnavailable = pick(s.rand, nil, ptr.To(intstr.FromInt32(0)), ptr.To(intstr.FromInt32(1)))
	if routed && s.chance(0.1) {
		canary.MinPodsPerReplicaSet = ptr.To[int32](2)
	}
	if s.chance(0.1) {
		canary.CanaryMetadata = &traffic.Metadata{Labels: map[string]string{"role": "canary"}}
	}
	if s.chance(0.12) {
		canary.Analysis = &v1alpha1.BackgroundAnalysis{RolloutAnalysis: *analysisOf("endless"), StartingStep: pick[int32](s.rand, 0, 1)}
	}
	if (canary.TrafficRouting != nil && s.router != bySubsets) || s.chance(0.15) {
		if canary.StableService, canary.CanaryService = "stable", "canary"; s.router != bySubsets && s.chance(0.3) {
			canary.StableService, canary.CanaryService, canary.PingPong = "", "", &v1alpha1.PingPong{PingService: "stable", PongService: "canary"}
		}
	}
	return canary
}

func (s *simulation) newSteps() []v1alpha1.CanaryStep {
	steps := make([]v1alpha1.CanaryStep, s.rand.IntN(7))
	for i := range steps {
		switch step, kind := &steps[i], s.rand.IntN(21); {
		case kind < 3:
			step.Pause = &v1alpha1.Pause{}
		case kind < 6:
			step.Pause = &v1alpha1.Pause{Duration: ptr.To(intstr.FromInt(s.rand.IntN(8)))}
		case kind == 6 && s.router != byNothing:
			step.SetCanaryScale = pick(s.rand, &v1alpha1.SetCanaryScale{Replicas: ptr.To[int32](2)}, &v1alpha1.SetCanaryScale{MatchTrafficWeight: true})
		case kind == 7 && s.router.isSkipper():
			step.SetHeaderRoute = testers()
		case kind == 8 && s.router.isSkipper():
			step.Experiment = &v1alpha1.Experiment{Duration: "4s", Templates: []v1alpha1.ExperimentTemplate{{Name: "trial", SpecRef: pick(s.rand, "stable", "canary"), Weight: ptr.To(5.0)}}}
			if s.chance(0.3) {
				step.Experiment.Analyses = []v1alpha1.ExperimentAnalysis{{Name: "a", AnalysisTemplateRef: v1alpha1.AnalysisTemplateRef{TemplateName: "once"}, RequiredForCompletion: s.chance(0.5)}}
			}
		case kind == 9:
			step.Analysis = analysisOf("once")
		default:
			step.SetWeight = ptr.To(pick(s.rand, 0, 0.1, 10, 25, 33.33, 50, 80, 100))
		}
	}
	return steps
}
