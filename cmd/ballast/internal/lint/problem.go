package lint

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Problem is one reason why an object would be refused.
type Problem struct {
	File    string `json:"file"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

func (p Problem) String() string {
	return fmt.Sprintf("%s: %s %s: %s: %s", p.File, p.Kind, cmp.Or(p.Name, "without a name"), p.Field, p.Message)
}

// explain rewords the validators' messages that speak of the schema rather than of the remedy.
func explain(err *field.Error) string {
	switch {
	case err.Type == field.ErrorTypeForbidden, err.Type == field.ErrorTypeInvalid && err.BadValue == field.OmitValueType{}:
		return err.Detail
	case err.Type == field.ErrorTypeTypeInvalid:
		return strings.NewReplacer(err.Field+" in body ", "", `: "`, ", not ", `"`, "").Replace(err.Detail)
	case strings.HasSuffix(err.Detail, "should have at least 1 properties"):
		return "is empty: set one of its fields, or remove it"
	case err.Detail == "must have at most 1 item":
		return "has several fields: set only one"
	case strings.Contains(err.Detail, "[KMGTPE]i"):
		return fmt.Sprintf("%q is no quantity: write one such as 250m or 1Gi", err.BadValue)
	case strings.HasSuffix(err.Detail, "must not validate the schema (not)"):
		return strings.TrimSuffix(err.Detail, "must not validate the schema (not)") + "is no quantity: write one such as 0.5, 250m or 1Gi"
	case strings.Contains(err.Detail, "(ms|s|m|h)"):
		return fmt.Sprintf("%q is no duration: use the units ms, s, m and h, as in 1h30m", err.BadValue)
	}
	return strings.Replace(err.ErrorBody(), err.Field+" in body ", "", 1)
}
