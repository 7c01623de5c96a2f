package convert

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
)

// index finds the documents that belong together without a search of all, since an input may have tens of thousands.
type index struct {
	byName   lookup[documentName]
	routes   lookup[string]   // Ingresses and RouteGroups, by the Services that they lead to
	scalers  lookup[workload] // autoscalers of any kind, by their target
	services lookup[label]    // by the label of their selector that the fewest share
	// borrowed has the Deployments from which some Rollout takes its template. They have to stay.
	borrowed map[*manifest.Document]bool
}

type (
	documentName struct{ group, kind, name string }
	workload     struct{ kind, name string }
	label        struct{ key, value string }
)

func newIndex(input []*manifest.Document) *index {
	x := &index{
		byName: lookup[documentName]{}, routes: lookup[string]{}, scalers: lookup[workload]{}, services: lookup[label]{},
		borrowed: map[*manifest.Document]bool{},
	}
	shared := map[label]int{}
	for _, document := range input {
		x.byName.add(documentName{document.GroupVersionKind().Group, document.GetKind(), document.GetName()}, document)
		for _, l := range selectorLabels(document) {
			shared[l]++
		}
	}
	for _, document := range input {
		if ref, _, _ := unstructured.NestedStringMap(document.Object, "spec", "workloadRef"); ref["kind"] == "Deployment" {
			x.borrowed[x.byName.first(documentName{"apps", "Deployment", ref["name"]}, document.GetNamespace())] = true
		}
		if metav1.GetControllerOf(document) != nil {
			continue // it goes with its owner
		}
		for _, service := range backendServices(document) {
			x.routes.add(service, document)
		}
		if ref := scaleTarget(document); ref.values != nil {
			x.scalers.add(ref.workload(), document)
		}
		if own := selectorLabels(document); len(own) > 0 {
			x.services.add(slices.MinFunc(own, func(a, b label) int { return cmp.Compare(shared[a], shared[b]) }), document)
		}
	}
	return x
}

func selectorOf(service *manifest.Document) map[string]string {
	selector, _, _ := unstructured.NestedStringMap(service.Object, "spec", "selector")
	return selector
}

func selectorLabels(document *manifest.Document) (own []label) {
	if document.Is("", "Service") {
		selector := selectorOf(document)
		for _, key := range slices.Sorted(maps.Keys(selector)) {
			own = append(own, label{key, selector[key]})
		}
	}
	return own
}

// servicesOf returns the names of the Services that select a template's pods.
func (x *index) servicesOf(namespace string, template any) (names []string) {
	values, _ := template.(map[string]any)
	podLabels, _, _ := unstructured.NestedStringMap(values, "metadata", "labels")
	for key, value := range podLabels {
		for _, service := range x.services.get(label{key, value}, namespace) {
			if labels.ValidatedSetSelector(selectorOf(service)).Matches(labels.Set(podLabels)) {
				names = append(names, service.GetName())
			}
		}
	}
	slices.Sort(names)
	return names
}

// find returns a document of the input, or nil.
func (c *conversion) find(group, kind, namespace, name string) *manifest.Document {
	return c.input.byName.first(documentName{group, kind, name}, namespace)
}

// lookup has documents by a key and their namespace. One without a namespace fits any, since kubectl may put it there.
type lookup[K comparable] map[namespaced[K]][]*manifest.Document

type namespaced[K comparable] struct {
	key       K
	namespace string
}

const anyNamespace = "*"

func (l lookup[K]) add(key K, document *manifest.Document) {
	for _, namespace := range []string{document.GetNamespace(), anyNamespace} {
		l[namespaced[K]{key, namespace}] = append(l[namespaced[K]{key, namespace}], document)
	}
}

func (l lookup[K]) get(key K, namespace string) []*manifest.Document {
	if namespace == "" {
		return l[namespaced[K]{key, anyNamespace}]
	}
	return slices.Concat(l[namespaced[K]{key, namespace}], l[namespaced[K]{key, ""}])
}

func (l lookup[K]) first(key K, namespace string) *manifest.Document {
	if found := l.get(key, namespace); len(found) > 0 {
		return found[0]
	}
	return nil
}
