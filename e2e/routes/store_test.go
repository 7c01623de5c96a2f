package routes_test

import (
	"context"
	"reflect"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const ownerLabel = "rollout"

// apiStore is a k8s.Store straight on the API server.
type apiStore struct {
	k8s.Store
	client             dynamic.Interface
	namespace, rollout string
	writes             int
	afterWrite         func()
}

func (s *apiStore) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	list, err := s.client.Resource(kind.Resource).Namespace(s.namespace).
		List(context.Background(), metav1.ListOptions{LabelSelector: ownerLabel + "=" + s.rollout})
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := kind.AddToScheme(scheme); err != nil {
		return nil, err
	}
	var objects []k8s.Object
	for _, item := range list.Items {
		object, err := scheme.New(item.GroupVersionKind())
		if err != nil {
			return nil, err
		}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, object); err != nil {
			return nil, err
		}
		objects = append(objects, object.(k8s.Object))
	}
	return objects, nil
}

func (s *apiStore) Write(ctx context.Context, change k8s.Change) error {
	updated, err := change.GenerateUpdated()
	if err != nil || same(change.Existing, updated) {
		return err
	}
	s.writes++
	if s.afterWrite != nil {
		defer s.afterWrite()
	}
	resource := s.client.Resource(change.Kind.Resource).Namespace(s.namespace)
	if updated == nil {
		return resource.Delete(ctx, change.Existing.GetName(), metav1.DeleteOptions{})
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(updated)
	if err != nil {
		return err
	}
	delete(content, "status")
	object := &unstructured.Unstructured{Object: content}
	object.SetGroupVersionKind(change.Kind.Resource.GroupVersion().WithKind(change.Kind.Name))
	object.SetLabels(map[string]string{ownerLabel: s.rollout})
	if change.Existing == nil {
		_, err = resource.Create(ctx, object, metav1.CreateOptions{})
		return err
	}
	object.SetResourceVersion(change.Existing.GetResourceVersion())
	_, err = resource.Update(ctx, object, metav1.UpdateOptions{})
	return err
}

func same(a, b k8s.Object) bool {
	spec := func(object k8s.Object) any { return reflect.ValueOf(object).Elem().FieldByName("Spec").Interface() }
	return a != nil && b != nil &&
		equality.Semantic.DeepEqual(spec(a), spec(b)) && equality.Semantic.DeepEqual(a.GetAnnotations(), b.GetAnnotations())
}
