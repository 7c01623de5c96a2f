package storetest

import (
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Ingress reads one from YAML.
func Ingress(t testing.TB, text string) *networkingv1.Ingress {
	t.Helper()
	object := &networkingv1.Ingress{}
	if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

// Apply adds or replaces an object of the user's. As with `kubectl apply`, annotations that others have added stay.
func (s *Store) Apply(kind *k8s.Kind, object k8s.Object) {
	if existing := s.borrowed[kind][object.GetName()]; existing != nil {
		object.SetAnnotations(labels.Merge(existing.GetAnnotations(), object.GetAnnotations()))
	}
	s.Put(kind, object)
}
