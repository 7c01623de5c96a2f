package lint

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/manifests"
)

// schema applies one CRD as the API server does.
type schema struct {
	structure *structural.Structural
	// constraints is enough for an object that is not misshapen.
	values, constraints validation.SchemaValidator
	rules               *cel.Validator
}

// schemas loads the embedded CRDs, by kind, on first use. It panics if they are damaged, as only a bad build can do that.
var schemas = sync.OnceValue(func() map[string]*schema {
	byKind := map[string]*schema{}
	for _, file := range must(fs.Glob(manifests.CRDFiles, "crds/*.yaml")) {
		var crd apiextensionsv1.CustomResourceDefinition
		var properties apiextensions.JSONSchemaProps
		must(0, yaml.Unmarshal(must(fs.ReadFile(manifests.CRDFiles, file)), &crd))
		must(0, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil))
		reduced := properties.DeepCopy()
		dropShapes(reduced)
		structure := must(structural.NewStructural(&properties))
		byKind[crd.Spec.Names.Kind] = &schema{structure, validator(&properties), validator(reduced), cel.NewValidator(structure, true, celconfig.PerCallLimit)}
	}
	return byKind
})

func validator(properties *apiextensions.JSONSchemaProps) validation.SchemaValidator {
	values, _, err := validation.NewSchemaValidator(properties)
	return must(values, err)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("embedded CRDs: %w", err))
	}
	return value
}

// prune removes the fields that the schema does not have, and returns their paths.
func (s *schema) prune(object map[string]any) []string {
	unknown := pruning.PruneWithOptions(object, s.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.structure)
	return unknown
}

// admit prunes and defaults an object, and returns all that the API server would have against creating it.
func (s *schema) admit(object map[string]any) field.ErrorList {
	delete(object, "status")
	meta, found, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error())}
	}
	var problems field.ErrorList
	for _, path := range append(unknown, s.prune(object)...) {
		problems = append(problems, field.Forbidden(field.NewPath(path), "unknown field"+s.suggestion(path)))
	}
	defaulting.Default(object, s.structure)

	if !found {
		meta = &metav1.ObjectMeta{}
	}
	if meta.Name == "" && meta.GenerateName != "" {
		meta.Name = meta.GenerateName + "x"
	}
	problems = append(problems, apivalidation.ValidateObjectMeta(meta, meta.Namespace != "", apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))...)
	var doubts suspects
	if doubts.visit(object, s.structure, nil); doubts.past != nil {
		return append(problems, field.Forbidden(doubts.past, fmt.Sprintf("this is one of more than %d values that look wrong, too many to check", maxSuspects)))
	}
	values := s.constraints
	if doubts.misshapen {
		values = s.values
	}
	problems = append(problems, validation.ValidateCustomResource(nil, object, values)...)
	problems = append(problems, listtype.ValidateListSetsAndMaps(nil, s.structure, object)...)
	if slices.ContainsFunc(problems, stopsRules) {
		return problems
	}
	broken, _ := s.rules.Validate(context.Background(), nil, s.structure, object, nil, celconfig.RuntimeCELCostBudget)
	return append(problems, broken...)
}

// stopsRules reports whether a problem breaks what the CEL rules take for granted.
func stopsRules(problem *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, problem.Type)
}

// suggestion names the field that an unknown one is a slip of the hand away from, if there is one.
func (s *schema) suggestion(path string) string {
	parts := strings.Split(path, ".")
	parent := s.structure
	for _, part := range parts[:len(parts)-1] {
		name, _, indexed := strings.Cut(part, "[")
		child := parent.Properties[name]
		if parent = &child; indexed && child.Items != nil {
			parent = child.Items
		}
	}
	typed := strings.ToLower(parts[len(parts)-1])
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		if levenshtein.ComputeDistance(typed, strings.ToLower(name)) <= min(2, len(name)/3) {
			return "; did you mean " + name + "?"
		}
	}
	return ""
}
