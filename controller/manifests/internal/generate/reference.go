package main

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
)

const introduction = `# Field reference

<!-- Written by "make generate" from the API types. -->

The kinds of ` + "`ballast.dev/v1alpha1`" + `: [Rollout](#rollout), [AnalysisTemplate](#analysistemplate),
[ClusterAnalysisTemplate](#clusteranalysistemplate), [AnalysisRun](#analysisrun) and [Freeze](#freeze). ` + "`kubectl explain`" + ` shows the same text.
Types without a link are Kubernetes' or Skipper's.

## Limits

The API server refuses a value, or a number of entries, past the limit that stands with its field below.
A quantity has at most %d characters, and an exponent of at most two digits.
`

// reference has one table for each of Ballast's types, where the type is first met.
type reference struct {
	tables strings.Builder
	seen   map[reflect.Type]bool
}

func newReference() *reference {
	return &reference{seen: map[reflect.Type]bool{}}
}

func (r *reference) markdown() []byte {
	return fmt.Appendf(nil, introduction+"%s", maxQuantityLength, &r.tables)
}

func (r *reference) addKind(kind reflect.Type, root *schema) {
	r.addType("##", kind, root)
}

func (r *reference) addType(heading string, goType reflect.Type, s *schema) {
	if !isOwn(goType) || len(s.Properties) == 0 || r.seen[goType] {
		return
	}
	r.seen[goType] = true
	fmt.Fprintf(&r.tables, "\n%s %s\n\n", heading, goType.Name())
	if heading == "##" {
		fmt.Fprintf(&r.tables, "%s\n\n", cell(s.Description))
	}
	if s.MaxProperties != nil && *s.MaxProperties == 1 {
		r.tables.WriteString("Only one of these may be set.\n\n")
	}
	r.tables.WriteString("| Field | Type | Default and limits | Description |\n|---|---|---|---|\n")
	members := slices.DeleteFunc(fields(goType, s), func(f field) bool {
		return heading == "##" && f.name != "spec" && f.name != "status"
	})
	for _, f := range members {
		fmt.Fprintf(&r.tables, "| `%s` | %s | %s | %s |\n", f.name, typeName(f.goType, &f.schema), cell(constraints(f)), cell(describe(f)))
	}
	for _, f := range members {
		goType, s := f.goType, &f.schema
		for goType.Kind() == reflect.Pointer || element(s) != nil {
			if goType.Kind() != reflect.Pointer {
				s = element(s)
			}
			goType = goType.Elem()
		}
		r.addType("###", goType, s)
	}
}

func maxEntries(s *schema) *int64 {
	if s.AdditionalProperties != nil {
		return s.MaxProperties
	}
	return s.MaxItems
}

func typeName(goType reflect.Type, s *schema) string {
	switch {
	case goType.Kind() == reflect.Pointer:
		return typeName(goType.Elem(), s)
	case s.Items != nil:
		return "list of " + typeName(goType.Elem(), element(s))
	case element(s) != nil:
		return "map of " + typeName(goType.Elem(), element(s))
	case s.XIntOrString:
		return "integer or string"
	case s.Format == "date-time":
		return "time"
	case len(s.Properties) > 0 && isOwn(goType):
		return fmt.Sprintf("[%s](#%s)", goType.Name(), strings.ToLower(goType.Name()))
	case len(s.Properties) > 0:
		return path.Base(path.Dir(goType.PkgPath())) + "/" + path.Base(goType.PkgPath()) + " " + goType.Name()
	case s.Type == "":
		return "any"
	}
	return s.Type
}

func constraints(f field) string {
	s := &f.schema
	var parts []string
	add := func(format string, values ...any) { parts = append(parts, fmt.Sprintf(format, values...)) }
	if f.required {
		add("required")
	}
	if s.Default != nil && s.Type != "object" {
		add("default `%s`", s.Default.Raw)
	}
	if len(s.Enum) > 0 {
		var values []string
		for _, value := range s.Enum {
			values = append(values, "`"+strings.Trim(string(value.Raw), `"`)+"`")
		}
		add("%s", strings.Join(values, ", "))
	}
	switch {
	case s.Minimum != nil && s.Maximum != nil:
		add("%.10g to %.10g", *s.Minimum, *s.Maximum)
	case s.Minimum != nil:
		add("at least %.10g", *s.Minimum)
	case s.Maximum != nil:
		add("at most %.10g", *s.Maximum)
	}
	if limit := maxEntries(s); limit != nil && *limit == 1 {
		add("at most one entry")
	} else if limit != nil {
		add("up to %d entries", *limit)
	}
	if s.MaxLength != nil {
		add("up to %d characters", *s.MaxLength)
	}
	return strings.Join(parts, "; ")
}

// describe spells the field that a Go comment starts with as the manifest does.
func describe(f field) string {
	if first, rest, _ := strings.Cut(f.schema.Description, " "); strings.EqualFold(first, f.name) {
		return "`" + f.name + "` " + rest
	}
	return f.schema.Description
}

// cell keeps text on one line and from being read as a table or as HTML.
var cell = strings.NewReplacer("\n", " ", "|", `\|`, "<", `\<`).Replace
