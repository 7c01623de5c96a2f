package render

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/ports"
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
	if tried := triedPorts(o, r); len(tried) > 0 {
		meta.Annotations[names.TriedPortsAnnotation] = strings.Join(tried, " ")
	}

	service := &corev1.Service{ObjectMeta: meta}
	if r.Service != nil {
		service.Spec = r.Service.Spec
	}
	service.Spec.Type, service.Spec.Selector, service.Spec.PublishNotReadyAddresses = corev1.ServiceTypeClusterIP, selector(o, r), false
	service.Spec.Ports = ports.ForService(o.Ports(r))
	if len(service.Spec.Ports) == 0 && r.Service == nil {
		service.Spec.ClusterIP = corev1.ClusterIPNone // the only kind that may have no port; it still shows which pods are ready
	}
	return service
}

func selector(o *observe.Observed, r *observe.Revision) map[string]string {
	if r.TakenOver() {
		return o.OldPods.Selector
	}
	return names.Selector(o.Rollout.Name, r.Hash)
}

// triedPorts lists the ports that a revision's Service has only for a trial. They stay when it ends: if one went and
// came back, endpoints from before it went would vouch for it.
func triedPorts(o *observe.Observed, r *observe.Revision) (keys []string) {
	for _, port := range o.Ports(r) {
		if key := ports.Key(port.ServicePort); o.Settings(r).Ports[key] == 0 {
			keys = append(keys, key)
		}
	}
	return keys
}
