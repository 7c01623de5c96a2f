package pass

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func (p Pass) collectTakenOver(s *snapshot.Snapshot) error {
	asked := s.Rollout.Spec.TakeOver
	if asked == nil {
		return nil
	}
	object, err := p.Cluster.Named(kinds.Service, asked.ServiceName)
	service, _ := object.(*corev1.Service)
	if s.TakenOver.Service = service; service == nil || len(service.Spec.Selector) == 0 {
		return err
	}
	pods, podsErr := p.Cluster.Selected(kinds.Pod, service.Spec.Selector)
	slices, slicesErr := p.Cluster.Selected(kinds.EndpointSlice, labels.Set{discoveryv1.LabelServiceName: service.Name})
	s.TakenOver.Pods, s.TakenOver.EndpointSlices = k8s.Typed[*corev1.Pod](pods), k8s.Typed[*discoveryv1.EndpointSlice](slices)
	return errors.Join(podsErr, slicesErr)
}
