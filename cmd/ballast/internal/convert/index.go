package convert

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
)

// index finds the documents that belong together without a search of all, since an input may have tens of thousands.
type index struct {
	byName map[documentName][]*manifest.Document // in any namespace
	// borrowed has the Deployments from which some Rollout takes its template. They have to stay.
	borrowed map[*manifest.Document]bool
}

type documentName struct{ group, kind, name string }

func newIndex(input []*manifest.Document) *index {
	x := &index{byName: map[documentName][]*manifest.Document{}, borrowed: map[*manifest.Document]bool{}}
	for _, document := range input {
		key := documentName{document.GroupVersionKind().Group, document.GetKind(), document.GetName()}
		x.byName[key] = append(x.byName[key], document)
	}
	for _, document := range input {
		if ref, _, _ := unstructured.NestedStringMap(document.Object, "spec", "workloadRef"); ref["kind"] == "Deployment" {
			x.borrowed[inNamespace(x.byName[documentName{"apps", "Deployment", ref["name"]}], document.GetNamespace())] = true
		}
	}
	return x
}

// find returns a document of the input, or nil.
func (c *conversion) find(group, kind, namespace, name string) *manifest.Document {
	return inNamespace(c.input.byName[documentName{group, kind, name}], namespace)
}

func inNamespace(documents []*manifest.Document, namespace string) *manifest.Document {
	for _, document := range documents {
		if sameNamespace(document.GetNamespace(), namespace) {
			return document
		}
	}
	return nil
}

// sameNamespace lets an object without a namespace fit any, since kubectl may put it there.
func sameNamespace(a, b string) bool { return a == b || a == "" || b == "" }
