package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
)

// writeJSONSchemas writes a schema for each kind, under the name that kubeconform looks for.
func writeJSONSchemas(to folder, crds []definition) (err error) {
	for _, crd := range crds {
		kind, root := crd.kind(), strict(crd.schema(), true)
		root.Schema, root.Required = "http://json-schema.org/draft-04/schema#", append([]string{"apiVersion", "kind"}, root.Required...)
		root.SetProperty("apiVersion", *spec.StringProperty().WithEnum(kind.GroupVersion().String()))
		root.SetProperty("kind", *spec.StringProperty().WithEnum(kind.Kind))
		root.SetProperty("status", spec.Schema{}) // no manifest sets it
		err = errors.Join(err, to.writeJSON(fmt.Sprintf("schemas/%s/%s_%s.json", kind.Group, strings.ToLower(kind.Kind), kind.Version), root))
	}
	return err
}

// strict returns a schema that treats fields as kubectl does: an unknown one is an error, and an optional one may be null.
func strict(s spec.Schema, required bool) spec.Schema {
	open, _ := s.Extensions.GetBool("x-kubernetes-preserve-unknown-fields")
	if s.Extensions = nil; !required && len(s.Type) > 0 && s.Enum == nil {
		s.Type = spec.StringOrArray{s.Type[0], "null"}
	}
	switch {
	case s.Items != nil:
		s.Items = &spec.SchemaOrArray{Schema: new(strict(*s.Items.Schema, true))}
	case s.AdditionalProperties != nil:
		s.AdditionalProperties = &spec.SchemaOrBool{Schema: new(strict(*s.AdditionalProperties.Schema, true))}
	case len(s.Properties) > 0:
		properties := s.Properties
		s.Properties, s.AdditionalProperties = nil, &spec.SchemaOrBool{Allows: open}
		for name, property := range properties {
			s.SetProperty(name, strict(property, slices.Contains(s.Required, name)))
		}
	}
	return s
}
