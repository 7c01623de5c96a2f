package lint

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestEveryCRDHasRulesAndNoOtherKindBorrowsThem(t *testing.T) {
	hasRules := func(kind string) bool {
		_, problems := controllerRules(kind, map[string]any{})
		return !slices.ContainsFunc(problems, func(problem *field.Error) bool { return problem.Field == "kind" })
	}
	for kind := range schemas() {
		if !hasRules(kind) {
			t.Errorf("%s has a CRD but no rules", kind)
		}
	}
	if hasRules("Experiment") {
		t.Error("an unknown kind was checked as a known one")
	}
}
