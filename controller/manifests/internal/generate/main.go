// Generate finishes the CRDs that controller-gen wrote, and writes the field reference from them.
//
//	generate CRD-FOLDER REFERENCE-FILE
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

type schema = apiextensionsv1.JSONSchemaProps

var kinds = []reflect.Type{
	reflect.TypeFor[v1alpha1.Rollout](),
	reflect.TypeFor[v1alpha1.AnalysisTemplate](),
	reflect.TypeFor[v1alpha1.ClusterAnalysisTemplate](),
	reflect.TypeFor[v1alpha1.AnalysisRun](),
	reflect.TypeFor[v1alpha1.Freeze](),
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate CRD-FOLDER REFERENCE-FILE")
	}
	page := newReference()
	for _, kind := range kinds {
		root, err := finish(filepath.Join(os.Args[1], v1alpha1.GroupVersion.Group+"_"+strings.ToLower(kind.Name())+"s.yaml"), kind)
		if err != nil {
			log.Fatalf("%s: %v", kind.Name(), err)
		}
		page.addKind(kind, root)
	}
	if err := os.WriteFile(os.Args[2], page.markdown(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// finish rewrites one CRD and returns its schema.
func finish(path string, kind reflect.Type) (*schema, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var crd struct {
		APIVersion string                                       `json:"apiVersion"`
		Kind       string                                       `json:"kind"`
		Metadata   json.RawMessage                              `json:"metadata"`
		Spec       apiextensionsv1.CustomResourceDefinitionSpec `json:"spec"`
	}
	if err := yaml.Unmarshal(data, &crd); err != nil {
		return nil, err
	}
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	dropForeignDescriptions(root, kind)
	walk(root, acceptQuantity)
	walk(root, acceptPodTemplate)

	if data, err = json.Marshal(crd); err != nil {
		return nil, err
	}
	if len(data) >= validation.TotalAnnotationSizeLimitB {
		return nil, fmt.Errorf("the CRD has %d bytes, too many for the annotation that kubectl apply keeps it in", len(data))
	}
	if data, err = yaml.JSONToYAML(data); err != nil {
		return nil, err
	}
	return root, os.WriteFile(path, append([]byte("---\n"), data...), 0o644)
}

// dropForeignDescriptions keeps the descriptions of Ballast's fields, and drops those inside others'
// types such as the pod template, which are most of the CRD's size.
func dropForeignDescriptions(s *schema, goType reflect.Type) {
	switch {
	case goType.Kind() == reflect.Pointer:
		dropForeignDescriptions(s, goType.Elem())
	case element(s) != nil && (goType.Kind() == reflect.Slice || goType.Kind() == reflect.Map):
		dropForeignDescriptions(element(s), goType.Elem())
	case isOwn(goType):
		for _, f := range fields(goType, s) {
			dropForeignDescriptions(&f.schema, f.goType)
			s.Properties[f.name] = f.schema
		}
	default:
		own := s.Description
		walk(s, func(inner *schema) { inner.Description = "" })
		s.Description = own
	}
}
