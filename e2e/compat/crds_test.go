package compat

import (
	"errors"
	"io"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestCRDFieldsAreKept(t *testing.T) {
	released, present := versions(t)
	before, after := readAPI(t, released), readAPI(t, present)
	expectKept(t, before.offers, after.offers)

	// A new object may demand what it likes, as no manifest has it yet.
	var added []string
	for demand, field := range after.demands {
		if before.offers.Has(field) && before.demands[demand] == "" {
			added = append(added, demand)
		}
	}
	reportBreaks(t, "is new, and refuses manifests that were valid", added)
}

// api is what a version's CRDs say.
type api struct {
	offers facts
	// demands has, for each demand on a manifest, the field to which it applies.
	demands map[string]string
}

func readAPI(t *testing.T, v version) api {
	a := api{offers: facts{}, demands: map[string]string{}}
	for _, crd := range decode[apiextensionsv1.CustomResourceDefinition](t, v.run(t, "install", "--dry-run", "--crds-only")) {
		resource := "resource " + crd.Name
		a.offers.Insert(resource + " is " + string(crd.Spec.Scope))
		for _, short := range crd.Spec.Names.ShortNames {
			a.offers.Insert(resource + " is also " + short)
		}
		for _, served := range crd.Spec.Versions {
			if !served.Served {
				continue
			}
			if sub := served.Subresources; sub != nil && sub.Status != nil {
				a.offers.Insert(resource + " " + served.Name + " has status")
			}
			if sub := served.Subresources; sub != nil && sub.Scale != nil {
				a.offers.Insert(resource + " " + served.Name + " has scale")
			}
			a.add("field "+served.Name+" "+crd.Spec.Names.Kind, served.Schema.OpenAPIV3Schema)
		}
	}
	return a
}

func (a api) add(field string, schema *apiextensionsv1.JSONSchemaProps) {
	a.offers.Insert(field, strings.TrimSpace(field+" has the type "+typeOf(schema)+" "+schema.Format))
	if typeOf(schema) == "any " && schema.Pattern != "" { // a quantity, which may also be a decimal
		a.offers.Insert(field + " has the type integer or string")
	}
	if schema.Default != nil {
		a.offers.Insert(field + " has the default " + string(schema.Default.Raw))
	}
	for _, value := range schema.Enum {
		a.offers.Insert(field + " may be " + string(value.Raw))
		a.demands[field+" takes only listed values"] = field
	}
	for _, name := range schema.Required {
		a.demands[field+"."+name+" is required"] = field
	}
	for name, property := range schema.Properties {
		a.add(field+"."+name, &property)
	}
	if schema.Items != nil {
		a.add(field+"[]", schema.Items.Schema)
	}
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		a.add(field+".*", values.Schema)
	}
}

func typeOf(schema *apiextensionsv1.JSONSchemaProps) string {
	switch {
	case schema.XIntOrString:
		return "integer or string"
	case schema.XPreserveUnknownFields != nil && *schema.XPreserveUnknownFields:
		return "any " + schema.Type
	}
	return schema.Type
}

// decode reads a stream of YAML or JSON documents.
func decode[T any](t *testing.T, documents string) (all []T) {
	t.Helper()
	for decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(documents), 4096); ; {
		var document T
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return all
		}
		must(t, err)
		all = append(all, document)
	}
}
