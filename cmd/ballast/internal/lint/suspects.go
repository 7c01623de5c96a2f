package lint

import (
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxSuspects keeps the API server's validator within a second. It compares each error with all earlier ones.
const maxSuspects = 4000

// suspects counts, in one pass, the values that are of the wrong type or missing, or have to fit a pattern or a list.
type suspects struct {
	count int
	// past is where the count passed the limit.
	past *field.Path
}

func (s *suspects) visit(value any, schema *structural.Structural, path *field.Path) {
	rules := schema.ValueValidation
	if !hasType(value, schema.Type) || rules != nil && (rules.Pattern != "" || rules.Enum != nil) {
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
				s.count++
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
	}
	return name == "number"
}
