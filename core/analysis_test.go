package core

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// analysed is a Rollout without a router whose pods are ready at once, and whose runs end as the test says.
type analysed struct {
	*testing.T
	snapshot.Snapshot
	now time.Time
	// overQuota makes the cluster refuse new runs.
	overQuota bool
}

const (
	onceCheck    = `{templates: [{templateName: once}]}`
	endlessCheck = `{templates: [{templateName: endless}]}`
)

// releaseAnalysed starts the second revision's release.
func releaseAnalysed(t *testing.T, canary string) *analysed {
	a := &analysed{T: t, now: time.Unix(2e9, 0)}
	a.read(&a.Rollout, `
metadata: {name: shop, generation: 1}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: app, image: shop}]}}
  strategy: {canary: `+canary+`}`)
	a.AnalysisTemplates = analysis.Templates{}
	for name, fields := range map[string]string{"once": "count: 1", "endless": "interval: 5s", "needy": `count: "{{args.count}}"`} {
		var template v1alpha1.AnalysisTemplate
		a.read(&template, `spec: {metrics: [{name: `+name+`, provider: {web: {url: u}}, `+fields+`}]}`)
		a.AnalysisTemplates[v1alpha1.AnalysisTemplateRef{TemplateName: name}] = &template
	}
	a.settle()
	a.release()
	return a
}

func (a *analysed) read(into any, text string) {
	if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
		a.Fatal(err)
	}
}

func (a *analysed) release() {
	a.Rollout.Spec.Template.Spec.Containers[0].Image += "x"
	a.Rollout.Generation++
	a.settle()
}

func (a *analysed) settle() {
	for range 20 {
		a.Rollout.Status = a.pass()
	}
}

// pass carries out a decision's changes, and returns the status that is still to be stored.
func (a *analysed) pass() v1alpha1.RolloutStatus {
	a.now = a.now.Add(time.Second)
	a.Invalid = spec.Validate(a.Rollout, a.Options)
	decision := Decide(&a.Snapshot, a.now)
	for _, change := range decision.Changes {
		switch change.Kind {
		case kinds.ReplicaSet:
			applyTo(a, &a.ReplicaSets, change)
		case kinds.AnalysisRun:
			if change.Existing != nil || !a.overQuota {
				applyTo(a, &a.AnalysisRuns, change)
			}
		}
	}
	for _, set := range a.ReplicaSets {
		n := *set.Spec.Replicas
		set.Status = appsv1.ReplicaSetStatus{Replicas: n, ReadyReplicas: n, AvailableReplicas: n}
	}
	return decision.Status
}

func applyTo[T k8s.Object](a *analysed, objects *[]T, change k8s.Change) {
	updated, _, err := k8s.Resolve(names.Owner(a.Rollout), change)
	if err != nil {
		a.Fatal(err)
	}
	*objects = slices.DeleteFunc(*objects, func(object T) bool { return k8s.Object(object) == change.Existing })
	if updated != nil {
		if change.Existing == nil {
			updated.SetCreationTimestamp(metav1.NewTime(a.now))
		}
		*objects = append(*objects, updated.(T))
	}
}

func (a *analysed) run(suffix string) *v1alpha1.AnalysisRun {
	for _, run := range a.AnalysisRuns {
		if strings.HasSuffix(run.Name, suffix) {
			return run
		}
	}
	return nil
}

func (a *analysed) end(suffix string, phase v1alpha1.AnalysisPhase) {
	a.Helper()
	if a.run(suffix) == nil {
		a.Fatalf("there is no run %s: %s", suffix, a.Rollout.Status.Message)
	}
	a.run(suffix).Status = v1alpha1.AnalysisRunStatus{Phase: phase, Message: "the evidence"}
	a.settle()
}

func (a *analysed) promote() {
	a.Rollout.Status.PauseConditions = nil
	a.settle()
}

func (a *analysed) expect(phase v1alpha1.Phase, step int32, message string) {
	a.Helper()
	if s := a.Rollout.Status; s.Phase != phase || *s.CurrentStepIndex != step || !strings.Contains(s.Message, message) {
		a.Fatalf("%s at step %d: %s; want %s at step %d with %q", s.Phase, *s.CurrentStepIndex, s.Message, phase, step, message)
	}
}

func TestStepFollowsItsRunsVerdict(t *testing.T) {
	a := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: `+onceCheck+`}, {analysis: `+onceCheck+`}]}`)
	a.expect(v1alpha1.Progressing, 1, "is running")
	a.end("2-step-1", v1alpha1.AnalysisInconclusive)
	a.expect(v1alpha1.Paused, 1, "is inconclusive: the evidence")
	a.promote()
	a.end("2-step-2", v1alpha1.AnalysisError)
	a.expect(v1alpha1.Degraded, 0, "ended in an error: the evidence")
	if runs := a.Rollout.Status.AnalysisRuns; len(runs) != 2 || !runs[0].Waived || runs[1].Status != v1alpha1.AnalysisError || *runs[1].StepIndex != 2 {
		t.Errorf("status lists %+v", runs)
	}

	a.Rollout.Status.Abort = false
	a.settle()
	a.end("3-step-1", v1alpha1.AnalysisSuccessful)
	a.end("3-step-2", v1alpha1.AnalysisSuccessful)
	a.expect(v1alpha1.Healthy, 3, "")
}

func TestPausedReleaseKeepsItsRunAndStillAborts(t *testing.T) {
	a := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: `+onceCheck+`}]}`)
	a.Rollout.Spec.Paused = true
	a.settle()
	if a.run("step-1").Spec.Terminate {
		t.Error("the pause terminated the run")
	}
	a.end("step-1", v1alpha1.AnalysisFailed)
	a.expect(v1alpha1.Degraded, 0, "failed")
}

func TestInconclusiveBackgroundRunOutlastsATimedPause(t *testing.T) {
	a := releaseAnalysed(t, `{analysis: `+endlessCheck+`, steps: [{setWeight: 25}, {pause: {duration: 30}}, {pause: {}}]}`)
	a.end("background", v1alpha1.AnalysisInconclusive)
	a.now = a.now.Add(time.Hour)
	a.settle()
	a.expect(v1alpha1.Paused, 1, "is inconclusive")

	a.promote()
	if len(a.AnalysisRuns) != 1 {
		t.Error("a new run started in the step that was waived")
	}
	a.settle()
	a.expect(v1alpha1.Paused, 2, "promote")
	a.end("background-2", v1alpha1.AnalysisFailed)
	a.expect(v1alpha1.Degraded, 0, "background-2 failed")
}

func TestBackgroundRunLastsFromItsStartingStepToTheEnd(t *testing.T) {
	a := releaseAnalysed(t, `{analysis: {templates: [{templateName: endless}], startingStep: 1}, steps: [{pause: {}}, {pause: {}}]}`)
	if len(a.AnalysisRuns) > 0 {
		t.Fatal("the run started at step 0")
	}
	a.promote()
	if run := a.run("background"); run == nil || run.Spec.Terminate {
		t.Fatalf("at step 1 the run is %+v", run)
	}
	a.promote()
	a.expect(v1alpha1.Healthy, 2, "")
	if !a.run("background").Spec.Terminate {
		t.Error("the run outlives the release")
	}
}

func TestRunThatWasCutShortPassesNoStep(t *testing.T) {
	a := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: `+onceCheck+`}]}`)
	a.Rollout.Status.Abort = true
	a.pass() // terminates the run; the abort is withdrawn before this status is stored
	a.Rollout.Status.Abort = false
	a.end("step-1", v1alpha1.AnalysisSuccessful)
	a.expect(v1alpha1.Progressing, 1, "is running")
	if a.run("step-1").Spec.Terminate {
		t.Error("the run was not started again")
	}
}

func TestAnalysisThatCannotRunKeepsTheTemplateOut(t *testing.T) {
	for template, want := range map[string]string{
		"gone":    `steps[1].analysis: Invalid value: AnalysisTemplate "gone" does not exist`,
		"needy":   "{{args.count}} has no value",
		"endless": "would never end",
	} {
		a := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: {templates: [{templateName: `+template+`}]}}]}`)
		a.expect(v1alpha1.Degraded, 2, want)
		if len(a.AnalysisRuns) > 0 || len(a.ReplicaSets) > 1 {
			t.Errorf("%s: there are %d runs and %d revisions", template, len(a.AnalysisRuns), len(a.ReplicaSets))
		}
	}
}

// experimentWith is an experiment step.
func experimentWith(fields string) string {
	return `{experiment: {templates: [{name: new, specRef: canary}], ` + fields + `}}`
}

func TestRunThatCannotBeCreatedLetsNoStepEnd(t *testing.T) {
	for _, canary := range []string{
		`{analysis: {templates: [{templateName: endless}], startingStep: 1}, steps: [{pause: {}}, {pause: {duration: 5}}]}`,
		`{steps: [{pause: {}}, ` + experimentWith(`duration: 5s, analyses: [{name: a, templateName: endless}]`) + `]}`,
	} {
		a := releaseAnalysed(t, canary)
		a.overQuota = true
		a.promote()
		if s := a.Rollout.Status; *s.CurrentStepIndex != 1 || !strings.Contains(s.Message, "is starting") {
			t.Errorf("%s: %s at step %d: %s", canary, s.Phase, *s.CurrentStepIndex, s.Message)
		}
		a.overQuota = false
		a.settle()
		a.expect(v1alpha1.Healthy, 2, "")
	}
}

func TestRequiredAnalysesDecideWhenAnExperimentEnds(t *testing.T) {
	canary := `{steps: [` + experimentWith(`duration: 1h, analyses: [{name: a, templateName: once, requiredForCompletion: true}]`) + `]}`
	a := releaseAnalysed(t, canary)
	a.end("-a", v1alpha1.AnalysisSuccessful)
	a.expect(v1alpha1.Healthy, 1, "")

	a = releaseAnalysed(t, canary)
	a.now = a.now.Add(time.Hour)
	a.settle()
	a.expect(v1alpha1.Progressing, 0, "0 of 1 required")
}

func TestExperimentsDryRunGoesToTheAnalysesThatItMatches(t *testing.T) {
	a := releaseAnalysed(t, `{steps: [`+experimentWith(`dryRun: [{metricName: once}], analyses: [{name: a, templateName: once}, {name: b, templateName: endless}]`)+`]}`)
	if first, second := a.run("-a").Spec.DryRun, a.run("-b").Spec.DryRun; len(first) != 1 || len(second) != 0 {
		t.Errorf("the runs have %v and %v, want the rule in the first alone", first, second)
	}
}

func TestAnalysisSettingThatWouldDoNothingIsRefused(t *testing.T) {
	const analyses = `analyses: [{name: a, templateName: needy, args: [{name: count, value: "%s"}]}]`
	for step, want := range map[string]string{
		experimentWith(`dryRun: [{metricName: typo}], ` + fmt.Sprintf(analyses, "1")):                                                 "experiment.dryRun[0].metricName",
		experimentWith(fmt.Sprintf(analyses, "{{templates.new.service.name}}")):                                                       "if revisions have Services",
		experimentWith(`dryRun: [{metricName: once}]`):                                                                                "experiment.analyses: Required",
		experimentWith(`analysisRunMetadata: {labels: {a: b}}`):                                                                       "experiment.analyses: Required",
		`{analysis: {templates: [{templateName: once}], args: [{name: typo, value: x}]}}`:                                             `no template has an argument "typo"`,
		`{analysis: {templates: [{templateName: once}], analysisRunMetadata: {labels: {step-index: "7"}}}}`:                           "Ballast sets this key",
		`{analysis: {templates: [{templateName: once}], analysisRunMetadata: {annotations: {` + names.AbandonedAnnotation + `: x}}}}`: "Ballast sets this key",
	} {
		a := releaseAnalysed(t, `{steps: [`+step+`]}`)
		if s := a.Rollout.Status; s.Phase != v1alpha1.Degraded || !strings.Contains(s.Message, want) || len(a.AnalysisRuns) > 0 {
			t.Errorf("%s: %s with %d runs: %s; want %q", step, s.Phase, len(a.AnalysisRuns), s.Message, want)
		}
	}
}

func TestRunHistoryLevelsOff(t *testing.T) {
	a := releaseAnalysed(t, `{steps: [{analysis: `+onceCheck+`}]}`)
	a.Rollout.Spec.Analysis = &v1alpha1.AnalysisRunStrategy{UnsuccessfulRunHistoryLimit: new(int32(1))}
	var runs []string
	for i := range 16 {
		runs = append(runs, a.Rollout.Status.AnalysisRuns[0].Name)
		a.end(runs[i], []v1alpha1.AnalysisPhase{v1alpha1.AnalysisSuccessful, v1alpha1.AnalysisFailed}[i%2])
		a.release()
	}
	for i, name := range runs {
		if want := i == 15 || (i%2 == 0 && i >= 6); (a.run(name) != nil) != want {
			t.Errorf("run %d: want kept = %t", i, want)
		}
	}
}
