package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// buildCluster makes a cluster with all that the Rollout names, and without what would keep its steps from running.
func (r *rehearsal) buildCluster(rollout *v1alpha1.Rollout, templates []*v1alpha1.AnalysisTemplate) error {
	rollout = rollout.DeepCopy()
	s := &rollout.Spec
	note := func(applies bool, text string) {
		if applies {
			r.plan.Notes = append(r.plan.Notes, text)
		}
	}
	note(s.Paused, "spec.paused holds the release until you resume it.")
	note(s.Traffic != nil, "spec.traffic holds the steps until you remove it.")
	note(s.Guard != nil, "The guard adds the time until both revisions have answered enough requests at each weight.")
	note(s.TakeOver != nil, "In the first release the pods behind spec.takeOver are stable, and Ballast does not scale them.")
	note(s.Follows != nil, "Each weight also waits for the Rollouts in spec.follows.")
	s.Paused, s.Traffic, s.RestartAt, s.ConfigurationResources, s.TakeOver, s.Follows = false, nil, nil, nil, nil, nil
	if s.Guard != nil {
		s.Guard = &v1alpha1.Guard{MinRequests: ptr.To[int32](1)}
	}
	if s.WorkloadRef != nil {
		makeUpTemplate(s)
	}
	load := *s.Replicas
	if scaler := s.Autoscaler; scaler != nil {
		load = min(max(load, ptr.Deref(scaler.MinReplicas, 1)), scaler.MaxReplicas)
		note(true, fmt.Sprintf("The autoscalers see a steady load that needs %s.", view.Count(load, "pod")))
	}

	// What decides only whether the release is aborted has no part in one that succeeds.
	for _, slot := range spec.AnalysisSlots(s) {
		slot.Request.MetricOptions = v1alpha1.MetricOptions{}
	}

	r.cluster = model.New(rollout, spec.Options{})
	r.cluster.Verifies = s.Guard != nil
	r.cluster.SetLoad(load)
	r.cluster.StartDelay = func() time.Duration { return time.Duration(s.MinReadySeconds) * time.Second }
	r.cluster.PutUserObjects(map[string]string{v1alpha1.RolloutLabel: names.LabelValue(rollout.Name)})
	return analysis.Templates{}.Load(spec.AnalysisTemplateRefs(s), func(ref v1alpha1.AnalysisTemplateRef) (*v1alpha1.AnalysisTemplate, error) {
		template := &v1alpha1.AnalysisTemplate{ObjectMeta: metav1.ObjectMeta{Name: ref.TemplateName}}
		if i := slices.IndexFunc(templates, func(t *v1alpha1.AnalysisTemplate) bool {
			return t.Name == ref.TemplateName && ref.ClusterScope == (t.Kind == kinds.ClusterAnalysisTemplate.Name) &&
				(t.Namespace == rollout.Namespace || t.Namespace == "" || rollout.Namespace == "")
		}); i >= 0 {
			template = templates[i].DeepCopy()
		} else {
			note(true, "The analysis template "+ref.TemplateName+" is not in the input, so its time is not counted.")
			template.Spec = standIn(s, ref)
		}
		if ref.ClusterScope {
			r.cluster.Put(kinds.ClusterAnalysisTemplate, (*v1alpha1.ClusterAnalysisTemplate)(template))
		} else {
			r.cluster.Put(kinds.AnalysisTemplate, template)
		}
		return template, nil
	})
}

// standIn is an analysis template that takes no time, and whatever arguments it is given.
func standIn(s *v1alpha1.RolloutSpec, ref v1alpha1.AnalysisTemplateRef) v1alpha1.AnalysisTemplateSpec {
	template := v1alpha1.AnalysisTemplateSpec{Metrics: []v1alpha1.Metric{{Name: fmt.Sprint(ref), Provider: v1alpha1.MetricProvider{Web: &v1alpha1.WebMetric{}}}}}
	for _, slot := range spec.AnalysisSlots(s) {
		if slices.Contains(slot.Request.Templates, ref) {
			for _, arg := range slot.Request.Args {
				template.Args = append(template.Args, v1alpha1.Argument{Name: arg.Name, Value: new("")})
			}
		}
	}
	return template
}

// makeUpTemplate gives the spec a template of its own. What is in it has no bearing on weights and sizes.
func makeUpTemplate(s *v1alpha1.RolloutSpec) {
	var ports []intstr.IntOrString
	if s.Ingress != nil {
		ports = append(ports, s.Ingress.BackendPort)
	}
	if s.ExternalIngress != nil {
		ports = append(ports, s.ExternalIngress.BackendPort)
	}
	if s.RouteGroup != nil {
		ports = append(ports, intstr.FromInt32(s.RouteGroup.BackendPort))
	}
	for _, port := range ptr.Deref(s.Service, v1alpha1.ServiceSpec{}).Ports {
		ports = append(ports, port.TargetPort)
	}
	container := corev1.Container{Name: "app", Image: "app", Ports: []corev1.ContainerPort{{ContainerPort: 65000}}}
	for i, name := range ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: name.StrVal, ContainerPort: cmp.Or(name.IntVal, int32(65001+i))})
	}
	labels := map[string]string{"app": "workload"}
	s.WorkloadRef, s.Selector = nil, &metav1.LabelSelector{MatchLabels: labels}
	s.Template = &corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{container}}}
}
