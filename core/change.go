package core

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Owner returns a Rollout as the owner of its children.
func Owner(rollout metav1.Object) k8s.Owner {
	return k8s.Owner{Object: rollout, Kind: RolloutKind, Labels: labels.Set{v1alpha1.RolloutLabel: LabelValue(rollout.GetName())}}
}

// child is the change that makes an object what generate returns. existing may be a nil pointer.
func child[T any, P interface {
	*T
	k8s.Object
}](kind *k8s.Kind, existing P, generate func() P) k8s.Change {
	change := k8s.Change{Kind: kind, GenerateUpdated: func() (k8s.Object, error) { return generate(), nil }}
	if existing != nil {
		change.Existing = existing
	}
	return change
}

func addMetadata(meta *metav1.ObjectMeta, extra *traffic.Metadata) {
	if extra == nil {
		return
	}
	for key, value := range extra.Labels {
		metav1.SetMetaDataLabel(meta, key, value)
	}
	for key, value := range extra.Annotations {
		metav1.SetMetaDataAnnotation(meta, key, value)
	}
}
