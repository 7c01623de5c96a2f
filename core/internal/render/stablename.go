package render

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// stableNames changes a selector and its ports in one write, so no pod is called at another revision's port.
func stableNames(o *observe.Observed, moves *safety.Moves) (changes []k8s.Change) {
	for _, m := range moves.StableNames() {
		switch {
		case m.Remove:
			changes = append(changes, k8s.Delete(kinds.Service, m.Service))
		case m.To != nil && (!m.To.TakenOver() || o.OldPods.Known):
			changes = append(changes, child(kinds.Service, m.Service, func() *corev1.Service { return stableNameService(o, m) }))
		}
	}
	return changes
}

func stableNameService(o *observe.Observed, m safety.StableNameMove) *corev1.Service {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: m.Name}}
	if o.Spec.Service != nil {
		o.Spec.Service.Metadata.AddTo(&service.ObjectMeta)
	}
	metav1.SetMetaDataAnnotation(&service.ObjectMeta, names.StableNameAnnotation, m.Name)
	metav1.SetMetaDataAnnotation(&service.ObjectMeta, names.SelectsAnnotation, m.To.Hash)
	if m.Service != nil {
		service.Spec = m.Service.Spec
	}
	service.Spec.Type, service.Spec.PublishNotReadyAddresses = corev1.ServiceTypeClusterIP, false
	service.Spec.Selector, service.Spec.Ports = selector(o, m.To), o.StableNamePorts(m.StableName, m.To)
	return service
}
