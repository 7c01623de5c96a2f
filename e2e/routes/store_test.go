package routes_test

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// apiStore is a k8s.Store straight on the API server.
type apiStore struct {
	k8s.Store
	client     dynamic.Interface
	owner      k8s.Owner
	writes     int
	afterWrite func()
}

// newAPIStore has a ConfigMap stand for the Rollout: the garbage collector deletes children whose owner does not exist.
func newAPIStore(t *testing.T, client dynamic.Interface, namespace, rollout string) *apiStore {
	kind := &k8s.Kind{Name: "ConfigMap", Resource: corev1.SchemeGroupVersion.WithResource("configmaps")}
	owner := &unstructured.Unstructured{}
	owner.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind.Name))
	owner.SetGenerateName("owner-")
	owner, err := client.Resource(kind.Resource).Namespace(namespace).Create(t.Context(), owner, metav1.CreateOptions{})
	must(t, err)
	return &apiStore{client: client, owner: k8s.Owner{Object: owner, Kind: kind, Labels: labels.Set{k8s.OwnPrefix + "rollout": rollout}}}
}

func (s *apiStore) Owned(kind *k8s.Kind) ([]k8s.Object, error) {
	list, err := s.client.Resource(kind.Resource).Namespace(s.owner.GetNamespace()).
		List(context.Background(), metav1.ListOptions{LabelSelector: s.owner.Labels.String()})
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
	updated, differs, err := k8s.Resolve(s.owner, change)
	if err != nil || !differs {
		return err
	}
	s.writes++
	if s.afterWrite != nil {
		defer s.afterWrite()
	}
	resource := s.client.Resource(change.Kind.Resource).Namespace(s.owner.GetNamespace())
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
	if change.Existing == nil {
		_, err = resource.Create(ctx, object, metav1.CreateOptions{})
		return err
	}
	_, err = resource.Update(ctx, object, metav1.UpdateOptions{})
	return err
}
