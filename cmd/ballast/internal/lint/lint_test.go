package lint

import (
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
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

// The reduced schema must hide nothing from the full one.
func TestTheQuickCheckFindsWhatTheFullOneDoes(t *testing.T) {
	s := schemas()["Rollout"]
	for _, spec := range []string{
		`{}`, `{replicas: -1}`, `{replicas: 1.5}`, `{paused: 1}`, `{minReadySeconds: 99999999999}`, `{restartAt: soon}`, `{selector: {matchLabels: {a: 1}}}`,
		`{template: {spec: {}}}`, `{template: {spec: {containers: [{}]}}}`, `{template: {spec: {containers: [{name: a, args: [null, 1]}]}}}`,
		`{template: {spec: {containers: [{name: a, resources: {limits: {cpu: lots, memory: true}}, readinessProbe: {tcpSocket: {port: []}}}]}}}`,
		`{strategy: {canary: {steps: [{}, {pause: {duration: 1d}}]}, blueGreen: {}}}`, `{ingress: {hosts: [], backendPort: 1}}`, `{guard: {onNoData: x}}`,
	} {
		documents, err := manifest.Read("f", strings.NewReader("apiVersion: v1\nkind: A\nspec: "+spec))
		if err != nil {
			t.Fatal(err)
		}
		var doubts suspects
		object := documents[0].Object
		doubts.visit(object, s.structure, nil)
		full, quick := validation.ValidateCustomResource(nil, object, s.values), validation.ValidateCustomResource(nil, object, s.constraints)
		if !doubts.misshapen && len(quick) != len(full) {
			t.Errorf("%s: got %v, want %v", spec, quick, full)
		}
	}
}

func TestThousandsOfWrongValuesAreOneProblem(t *testing.T) {
	documents, err := manifest.Read("f", strings.NewReader("apiVersion: ballast.dev/v1alpha1\nkind: Rollout\nmetadata: {name: a}\n"+
		"spec: {template: {spec: {containers: [{name: a, env: ["+strings.Repeat("1,", maxSuspects+1)+"]}]}}}"))
	if err != nil {
		t.Fatal(err)
	}
	if problems := Check(documents[0]); len(problems) != 1 || !strings.Contains(problems[0].Field, "containers[0].env[") {
		t.Errorf("got %d problems, first %v", len(problems), problems[:min(1, len(problems))])
	}
}
