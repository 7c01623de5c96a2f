package lint

import (
	"reflect"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxSuspects keeps the API server's validator within a second. It compares each error with all earlier ones.
const maxSuspects = 4000

// suspects counts, in one pass, the values that are of the wrong type or missing, or have to fit a pattern or a list.
type suspects struct {
	count int
	// misshapen says that a value is of the wrong type or missing.
	misshapen bool
	// past is where the count passed the limit.
	past *field.Path
}

func (s *suspects) visit(value any, schema *structural.Structural, path *field.Path) {
	rules := schema.ValueValidation
	if schema.Type != "" && !hasType(value, schema.Type) {
		s.count, s.misshapen = s.count+1, true
	} else if schema.Type == "" || rules != nil && (rules.Pattern != "" || rules.Enum != nil) {
		s.count++
	}
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && schema.Items != nil; i++ {
			s.visit(value[i], schema.Items, path.Index(i))
		}
	case map[string]any:
		for i := 0; rules != nil && i < len(rules.Required); i++ {
			if value[rules.Required[i]] == nil {
				s.count, s.misshapen = s.count+1, true
			}
		}
		for name, inner := range value {
			if property, known := schema.Properties[name]; known {
				s.visit(inner, &property, path.Child(name))
			} else if other := schema.AdditionalProperties; other != nil && other.Structural != nil {
				s.visit(inner, other.Structural, path)
			}
		}
	}
	if s.count > maxSuspects && s.past == nil {
		s.past = path
	}
}

func hasType(value any, name string) bool {
	switch value.(type) {
	case map[string]any:
		return name == "object"
	case []any:
		return name == "array"
	case string:
		return name == "string"
	case bool:
		return name == "boolean"
	case int64:
		return name == "integer" || name == "number"
	case float64:
		return name == "number"
	}
	return false
}

// dropShapes removes from a schema the fields of which it demands only what suspects checks, and reports whether
// that is all of it. What is left takes the validator half the time.
func dropShapes(schema *apiextensions.JSONSchemaProps) bool {
	for name, property := range schema.Properties {
		if dropShapes(&property) {
			delete(schema.Properties, name)
		}
	}
	rest := *schema
	rest.Description, rest.Required, rest.Default, rest.XListType, rest.XListMapKeys, rest.XMapType, rest.XValidations = "", nil, nil, nil, nil, nil, nil
	if len(rest.Properties) == 0 {
		rest.Properties = nil
	}
	if rest.Items != nil && dropShapes(rest.Items.Schema) {
		rest.Items = nil
	}
	if other := rest.AdditionalProperties; other != nil && other.Schema != nil && dropShapes(other.Schema) {
		rest.AdditionalProperties = nil
	}
	return reflect.DeepEqual(rest, apiextensions.JSONSchemaProps{Type: schema.Type})
}
