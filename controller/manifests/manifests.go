// Package manifests holds what Ballast needs in a cluster. The folder is also a kustomization.
package manifests

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

//go:generate go run ./internal/generate crds ../../docs/reference.md
//go:generate go run ./internal/tools .

// Namespace is where the controller runs, unless it serves a single namespace.
const Namespace = "ballast-system"

// clusterTemplatesRole reads a kind that has no namespace, so it cannot become a Role.
const clusterTemplatesRole = "ballast-cluster-templates"

// CRDFiles holds the CustomResourceDefinitions, as crds/*.yaml.
//
//go:embed crds/*.yaml
var CRDFiles embed.FS

//go:embed *.yaml optional/*/rbac.yaml
var files embed.FS

// Options say how the controller is to run.
type Options struct {
	// Image replaces the placeholder.
	Image string
	// Namespace, if set, is the only one that the controller serves and has rights in. It runs there too.
	Namespace string
	// Support lists the optional configuration kinds: configmap, secret and pcs.
	Support []string
	// Flags are further arguments of the controller.
	Flags []string
}

// CRDs returns the CustomResourceDefinitions.
func CRDs() ([]*unstructured.Unstructured, error) {
	names, err := fs.Glob(CRDFiles, "crds/*.yaml")
	if err != nil {
		return nil, err
	}
	return read(CRDFiles, names...)
}

// Controller returns everything but the CRDs, in the order to apply it in.
func Controller(options Options) ([]*unstructured.Unstructured, error) {
	names := []string{"users.yaml", "rbac.yaml"}
	var flags []string
	if options.Namespace == "" {
		names = slices.Insert(names, 0, "namespace.yaml")
	}
	for _, kind := range options.Support {
		names = append(names, "optional/"+kind+"/rbac.yaml")
		flags = append(flags, "--enable-"+kind+"-support")
	}
	objects, err := read(files, append(names, "controller.yaml")...)
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		err = errors.Join(err, adapt(object, options.Image, options.Namespace, slices.Concat(flags, options.Flags)))
	}
	return objects, err
}

// adapt gives a Deployment its image and flags, and confines any object to a namespace. Each may be empty.
func adapt(object *unstructured.Unstructured, image, namespace string, flags []string) (err error) {
	if namespace != "" {
		flags = append([]string{"--namespace=" + namespace}, flags...)
		err = confine(object, namespace)
	}
	if object.GetKind() != "Deployment" {
		return err
	}
	return errors.Join(err, edit(object, func(deployment *appsv1.Deployment) {
		container := &deployment.Spec.Template.Spec.Containers[0]
		container.Image, container.Args = cmp.Or(image, container.Image), slices.Concat(container.Args, flags)
	}))
}

// confine moves an object into a namespace, and makes the controller's rights end there.
func confine(object *unstructured.Unstructured, namespace string) error {
	switch name := object.GetName(); {
	case name == "ballast-view" || name == "ballast-edit":
	case name == clusterTemplatesRole && object.GetKind() == "ClusterRole":
	case name == clusterTemplatesRole:
		object.SetName(name + "-" + namespace)
	case object.GetKind() == "ClusterRole":
		object.SetKind("Role")
		object.SetNamespace(namespace)
	case object.GetKind() == "ClusterRoleBinding":
		object.SetKind("RoleBinding")
		object.SetNamespace(namespace)
	default:
		object.SetNamespace(namespace)
	}
	if _, isBinding := object.Object["roleRef"]; !isBinding {
		return nil
	}
	return edit(object, func(binding *rbacv1.RoleBinding) {
		binding.Subjects[0].Namespace = namespace
		if binding.Namespace != "" {
			binding.RoleRef.Kind = "Role"
		}
	})
}

// edit changes an object by way of its Go type.
func edit[T any](object *unstructured.Unstructured, change func(*T)) (err error) {
	var typed T
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed); err != nil {
		return err
	}
	change(&typed)
	object.Object, err = runtime.DefaultUnstructuredConverter.ToUnstructured(&typed)
	delete(object.Object, "status")
	return err
}

func read(from embed.FS, names ...string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, name := range names {
		data, err := from.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(data)); ; {
			object := &unstructured.Unstructured{}
			if err := decoder.Decode(object); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			objects = append(objects, object)
		}
	}
	return objects, nil
}
