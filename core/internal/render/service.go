package render

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func service(o *observe.Observed, r *observe.Revision) *corev1.Service {
	var meta metav1.ObjectMeta
	if o.Spec.Service != nil {
		o.Spec.Service.Metadata.AddTo(&meta)
	}
	own := revisionMeta(r)
	meta.Name, meta.Labels, meta.Annotations = own.Name, labels.Merge(meta.Labels, own.Labels), labels.Merge(meta.Annotations, own.Annotations)

	settings := *o.Settings(r)
	settings.Seen = observe.Seen{}
	meta.Annotations[names.SettingsAnnotation] = k8s.JSON(settings)
	if tried := o.TriedPorts(r); len(tried) > 0 {
		meta.Annotations[names.TriedPortsAnnotation] = strings.Join(tried, " ")
	}

	service := &corev1.Service{ObjectMeta: meta}
	if r.Service != nil {
		service.Spec = r.Service.Spec
	}
	service.Spec.Type, service.Spec.Selector, service.Spec.PublishNotReadyAddresses = corev1.ServiceTypeClusterIP, selector(o, r), false
	service.Spec.Ports = o.ServicePorts(r)
	if len(service.Spec.Ports) == 0 && r.Service == nil {
		service.Spec.ClusterIP = corev1.ClusterIPNone // the only kind that may have no port; it still shows which pods are ready
	}
	return service
}

func selector(o *observe.Observed, r *observe.Revision) map[string]string {
	if r.External() {
		return o.OldPods(r).Selector
	}
	return names.Selector(o.Rollout.Name, r.Hash)
}
