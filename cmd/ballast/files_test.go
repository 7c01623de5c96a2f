package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each testdata/VERB/NAME.yaml has its output in NAME.golden.
func TestVerbsOnFiles(t *testing.T) {
	files, err := filepath.Glob("testdata/*/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(file), "testdata/"), ".yaml")
		t.Run(name, func(t *testing.T) {
			verb, _, _ := strings.Cut(name, "/")
			tr := newTranscript(t, name)
			if tr.run(verb + " -f " + file); strings.Contains(tr.text.String(), "(--accept ") {
				tr.run(verb + " --accept all -f " + file)
			}
			if strings.Contains(name, "takeover-") && strings.Contains(tr.text.String(), "takeOver:") {
				tr.run(verb + " --no-take-over -f " + file)
			}
		})
	}
}

func TestConvertingTwiceChangesNothing(t *testing.T) {
	for _, name := range []string{"argo", "deployment", "flagger", "kubevela", "stackset"} {
		sample, err := os.ReadFile("testdata/convert/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		asJSON, _, _ := execute(t, string(sample), "convert", "--accept=all", "-f", "-", "-o", "json")
		once, _, _ := execute(t, string(sample), "convert", "--accept=all", "-f", "-")
		twice, notes, code := execute(t, asJSON, "convert", "--filename=-")
		if once != twice || notes != "" || code != 0 {
			t.Errorf("%s: exit %d, notes %q\nonce:\n%s\ntwice:\n%s", name, code, notes, once, twice)
		}
	}
}

func TestConvertPrintsNothingUntilEachLossIsAccepted(t *testing.T) {
	args := []string{"convert", "-f", "testdata/convert/flagger-weaker.yaml"}
	_, questions, _ := execute(t, "", args...)
	for _, offer := range regexp.MustCompile(`\(--accept (\S+)\)`).FindAllStringSubmatch(questions, -1) {
		if stdout, _, code := execute(t, "", args...); stdout != "" || code != 1 {
			t.Errorf("without --accept %s: exit %d, output %q", offer[1], code, stdout)
		}
		args = append(args, "--accept", offer[1])
	}
	converted, stderr, code := execute(t, "", args...)
	if code != 0 {
		t.Fatalf("with all accepted: exit %d, %s", code, stderr)
	}
	if _, stderr, code := execute(t, converted, "plan", "-f", "-"); code != 0 {
		t.Errorf("the result cannot be released: %s", stderr)
	}
	if _, stderr, code := execute(t, "", append(args, "--accept", "shop:other")...); code != 1 || !strings.Contains(stderr, "--accept shop:other: nothing is lost") {
		t.Errorf("with an ID that stands for nothing: exit %d, %s", code, stderr)
	}
}

func TestConvertNamesTheFieldThatItCannotRead(t *testing.T) {
	const canary = "apiVersion: flagger.app/v1beta1\nkind: Canary\nmetadata: {name: shop}\nspec: "
	const stackSet = "apiVersion: zalando.org/v1\nkind: StackSet\nmetadata: {name: shop}\nspec: "
	for input, want := range map[string]string{
		canary + "{targetRef: {name: shop}, analysis: {stepWeight: ten}}":                                          "Canary shop: spec.analysis.stepWeight: must be of type integer, not string",
		canary + "{targetRef: {name: shop}, analysis: {interval: 1d}}":                                             "Canary shop: spec.analysis.interval: ",
		stackSet + "{ingress: {backendPort: 80}, traffic: [{stackName: a, weight: 1}, {stackName: b, weight: 1}]}": "spec.traffic: a Rollout takes over from one stack",
		canary + "{targetRef: {name: shop, kind: DaemonSet}}":                                                      "only a Deployment can become a Rollout",
		"apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop}\nspec: {strategy: {type: recreate}}":        `spec.strategy.type: "recreate" is unknown`,
		"apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop, labels: {tier: 1}}":                         "Deployment shop: metadata.labels: must be of type string, not number",
	} {
		stdout, stderr, code := execute(t, input, "convert", "-f", "-")
		if stdout != "" || code != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s\nexit %d, output %q, error %q; want only an error with %q", input, code, stdout, stderr, want)
		}
	}
}

func TestConvertSurvivesHollowObjects(t *testing.T) {
	for _, head := range []string{
		"zalando.org/v1, kind: StackSet", "flagger.app/v1beta1, kind: Canary", "core.oam.dev/v1beta1, kind: AppRollout",
		"argoproj.io/v1alpha1, kind: Rollout", "apps/v1, kind: Deployment",
	} {
		for _, body := range []string{"", ", spec: 1", ", spec: [], metadata: 1", ", spec: {stackTemplate: 1, analysis: [1], rolloutPlan: x}"} {
			for _, beside := range []string{"", "\n---\n{apiVersion: apps/v1, kind: Deployment}"} {
				input := "---\n{apiVersion: " + head + body + "}" + beside
				if _, stderr, code := execute(t, input, "convert", "-f", "-"); code != 1 {
					t.Errorf("%s: exit %d, %s", input, code, stderr)
				}
			}
		}
	}
}

func TestWrongUsageNamesTheRemedy(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	tr := newTranscript(t, "usage")
	for _, line := range []string{
		"promot shop", "get", "get shop -o xml", "get shop", "list", "get shop --context a --context b",
		"rollback shop --to-revision=", "abort shop --revision=", "set image shop",
		"lint", "lint -f -", "lint -f testdata/missing.yaml", "lint -f testdata/convert/argo.yaml", "lint -o json -f testdata/lint/typos.yaml",
	} {
		tr.run(line)
	}
}

func TestLintWarnsWithoutFailing(t *testing.T) {
	stdout, stderr, code := execute(t, `
apiVersion: ballast.dev/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: app, image: shop, lifecycle: {preStop: {exec: {command: ["true"]}}}}]}
  strategy: {canary: {stableService: shop, steps: [{setWeight: 50}]}}
`, "lint", "-f", "-")
	if code != 0 || !strings.HasSuffix(stdout, "is valid\n") || !strings.Contains(stderr, "stableService") || !strings.Contains(stderr, "preStop") {
		t.Errorf("exit %d, output %q, warnings %q", code, stdout, stderr)
	}
}
