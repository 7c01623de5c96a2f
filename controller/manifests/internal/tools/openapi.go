package main

import (
	"fmt"
	"reflect"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// A kustomization's schema replaces the one that kustomize has for Kubernetes' own kinds, so it has to cover those too.
var patchedKinds = runtime.NewSchemeBuilder(
	v1alpha1.AddToScheme, admissionv1.AddToScheme, appsv1.AddToScheme, autoscalingv2.AddToScheme, batchv1.AddToScheme,
	corev1.AddToScheme, networkingv1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme, storagev1.AddToScheme,
)

// listKeys are for the lists whose items have two keys. A struct tag has only the first.
var listKeys = map[reflect.Type][]string{
	reflect.TypeFor[[]corev1.ContainerPort]():            {"containerPort", "protocol"},
	reflect.TypeFor[[]corev1.ServicePort]():              {"port", "protocol"},
	reflect.TypeFor[[]corev1.TopologySpreadConstraint](): {"topologyKey", "whenUnsatisfiable"},
}

// writeOpenAPI tells kustomize which lists a patch merges into, and by which key. It has only the fields that lead to those.
func writeOpenAPI(to folder, crds []definition) error {
	scheme, merges := runtime.NewScheme(), mergeSchemas{}
	if err := patchedKinds.AddToScheme(scheme); err != nil {
		return err
	}
	for kind, goType := range scheme.AllKnownTypes() {
		if reflect.PointerTo(goType).Implements(reflect.TypeFor[metav1.Object]()) && merges.of(goType) != nil {
			root := merges[definitionName(goType)]
			root.AddExtension("x-kubernetes-group-version-kind", []metav1.GroupVersionKind{metav1.GroupVersionKind(kind)})
			merges[definitionName(goType)] = root
		}
	}
	// A path without a namespace keeps kustomize from giving the kind one.
	paths := map[string]spec.PathItem{}
	for _, crd := range crds {
		if crd.Spec.Scope == "Cluster" {
			paths[fmt.Sprintf("/apis/%s/%s", crd.kind().GroupVersion(), crd.Spec.Names.Plural)] = listOf(crd.kind())
		}
	}
	return to.writeJSON("kustomize/openapi.json", spec.Swagger{SwaggerProps: spec.SwaggerProps{
		Swagger: "2.0", Info: &spec.Info{InfoProps: spec.InfoProps{Title: "Merge keys of Ballast and Kubernetes", Description: generatedBy}},
		Definitions: spec.Definitions(merges), Paths: &spec.Paths{Paths: paths},
	}})
}

func listOf(kind schema.GroupVersionKind) (item spec.PathItem) {
	item.Get = &spec.Operation{}
	item.Get.AddExtension("x-kubernetes-group-version-kind", metav1.GroupVersionKind(kind))
	return item
}

// mergeSchemas has a definition for each struct with a list to merge somewhere in it.
type mergeSchemas map[string]spec.Schema

func definitionName(goType reflect.Type) string {
	return strings.ReplaceAll(goType.PkgPath(), "/", ".") + "." + goType.Name()
}

// of returns nil for a type that has no such list.
func (m mergeSchemas) of(goType reflect.Type) *spec.Schema {
	switch goType.Kind() {
	case reflect.Pointer:
		return m.of(goType.Elem())
	case reflect.Slice:
		if items := m.of(goType.Elem()); items != nil {
			return spec.ArrayProperty(items)
		}
	case reflect.Struct:
		name := definitionName(goType)
		if _, known := m[name]; !known {
			var object spec.Schema
			if m.addFields(object.Typed("object", ""), goType); object.Properties == nil {
				return nil
			}
			m[name] = object
		}
		return spec.RefProperty("#/definitions/" + name)
	}
	return nil
}

func (m mergeSchemas) addFields(object *spec.Schema, goType reflect.Type) {
	for member := range goType.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "" && member.Anonymous && member.Type.Kind() == reflect.Struct {
			m.addFields(object, member.Type)
		}
		if name == "" || name == "-" || name == "status" {
			continue
		}
		property := m.of(member.Type)
		if strategy := member.Tag.Get("patchStrategy"); strings.Contains(strategy, "merge") && member.Type.Kind() == reflect.Slice {
			if property == nil {
				property = spec.ArrayProperty(&spec.Schema{})
			}
			property.AddExtension("x-kubernetes-patch-strategy", strategy)
			if key := member.Tag.Get("patchMergeKey"); key != "" {
				property.AddExtension("x-kubernetes-patch-merge-key", key)
			}
			if keys := listKeys[member.Type]; keys != nil {
				property.AddExtension("x-kubernetes-list-map-keys", keys)
			}
		}
		if property != nil {
			object.SetProperty(name, *property)
		}
	}
}
