package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/analysis"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const (
	onceCheck    = `{templates: [{templateName: once}]}`
	endlessCheck = `{templates: [{templateName: endless}]}`
)

// releaseAnalysed starts the second revision's release, in a Rollout without a router.
func releaseAnalysed(t *testing.T, canary string) cluster {
	c := running(t)
	c.apply("strategy: {canary: " + canary + "}")
	c.release("v2")
	return c
}

func (c cluster) run(suffix string) *v1alpha1.AnalysisRun {
	for _, run := range c.AnalysisRuns() {
		if strings.HasSuffix(run.Name, suffix) {
			return run
		}
	}
	return nil
}

func (c cluster) end(suffix string, phase v1alpha1.AnalysisPhase) {
	c.t.Helper()
	run := c.run(suffix).DeepCopy()
	if run == nil {
		c.t.Fatalf("there is no run %s: %s", suffix, c.Rollout().Status.Message)
	}
	run.Status = v1alpha1.AnalysisRunStatus{Phase: phase, Message: "the evidence"}
	c.Put(kinds.AnalysisRun, run)
	c.Settle()
}

// measure gives each measurement of a run that is due a result.
func (c cluster) measure(suffix string, phase v1alpha1.AnalysisPhase) {
	c.t.Helper()
	run, taken := c.run(suffix).DeepCopy(), map[analysis.Turn]v1alpha1.Measurement{}
	if run == nil {
		c.t.Fatalf("there is no run %s: %s", suffix, c.Rollout().Status.Message)
	}
	for _, task := range analysis.Assess(run, nil, c.Now).Due {
		taken[task.Turn] = v1alpha1.Measurement{Phase: phase, FinishedAt: &metav1.MicroTime{Time: c.Now}}
	}
	run.Status = analysis.Assess(run, taken, c.Now).Status
	c.Put(kinds.AnalysisRun, run)
	c.Settle()
}

func (c cluster) expectStep(phase v1alpha1.Phase, step int32, message string) {
	c.t.Helper()
	if c.expectPhase(phase, message); *c.Rollout().Status.CurrentStepIndex != step {
		c.t.Fatalf("at step %d, want %d: %s", *c.Rollout().Status.CurrentStepIndex, step, c.Rollout().Status.Message)
	}
}

func TestStepFollowsItsRunsVerdict(t *testing.T) {
	c := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: `+onceCheck+`}, {analysis: `+onceCheck+`}]}`)
	c.expectStep(v1alpha1.Progressing, 1, "is running")
	c.end("2-step-1", v1alpha1.AnalysisInconclusive)
	c.expectStep(v1alpha1.Paused, 1, "is inconclusive: the evidence")
	c.promote()
	c.end("2-step-2", v1alpha1.AnalysisError)
	c.expectStep(v1alpha1.Degraded, 0, "ended in an error: the evidence")
	if runs := c.Rollout().Status.AnalysisRuns; len(runs) != 2 || !runs[0].Waived || runs[1].Status != v1alpha1.AnalysisError || *runs[1].StepIndex != 2 {
		t.Errorf("status lists %+v", runs)
	}

	c.edit(func(r *v1alpha1.Rollout) { r.Status.Abort = false })
	c.end("3-step-1", v1alpha1.AnalysisSuccessful)
	c.end("3-step-2", v1alpha1.AnalysisSuccessful)
	c.expectStep(v1alpha1.Healthy, 3, "")
}

func TestPausedReleaseKeepsItsRunAndStillAborts(t *testing.T) {
	c := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: `+onceCheck+`}]}`)
	c.apply("paused: true")
	if c.run("step-1").Spec.Terminate {
		t.Error("the pause terminated the run")
	}
	c.end("step-1", v1alpha1.AnalysisFailed)
	c.expectStep(v1alpha1.Degraded, 0, "failed")
}

func TestInconclusiveBackgroundRunOutlastsATimedPause(t *testing.T) {
	c := releaseAnalysed(t, `{analysis: `+endlessCheck+`, steps: [{setWeight: 25}, {pause: {duration: 30}}, {pause: {}}]}`)
	c.end("background", v1alpha1.AnalysisInconclusive)
	c.Run(time.Hour)
	c.expectStep(v1alpha1.Paused, 1, "is inconclusive")

	c.promote()
	if len(c.AnalysisRuns()) != 1 {
		t.Error("a new run started in the step that was waived")
	}
	c.Run(time.Minute)
	c.expectStep(v1alpha1.Paused, 2, "promote")
	c.end("background-2", v1alpha1.AnalysisFailed)
	c.expectStep(v1alpha1.Degraded, 0, "background-2 failed")
}

func TestBackgroundRunLastsFromItsStartingStepToTheEnd(t *testing.T) {
	c := releaseAnalysed(t, `{analysis: {templates: [{templateName: endless}], startingStep: 1}, steps: [{pause: {}}, {pause: {}}]}`)
	if len(c.AnalysisRuns()) > 0 {
		t.Fatal("the run started at step 0")
	}
	c.promote()
	if run := c.run("background"); run == nil || run.Spec.Terminate {
		t.Fatalf("at step 1 the run is %+v", run)
	}
	c.promote()
	c.measure("background", v1alpha1.AnalysisSuccessful)
	c.expectStep(v1alpha1.Healthy, 2, "")
	if !c.run("background").Spec.Terminate {
		t.Error("the run outlives the release")
	}
}

func TestRunThatWasCutShortPassesNoStep(t *testing.T) {
	c := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: `+onceCheck+`}]}`)
	// The abort terminates the run, and is withdrawn before the controller has stored any status about it.
	c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == kinds.Rollout }
	c.Edit(func(r *v1alpha1.Rollout) { r.Status.Abort = true })
	c.Turn()
	c.Refuses = nil
	c.Edit(func(r *v1alpha1.Rollout) { r.Status.Abort = false })
	c.end("step-1", v1alpha1.AnalysisSuccessful)
	c.expectStep(v1alpha1.Progressing, 1, "is running")
	if c.run("step-1").Spec.Terminate {
		t.Error("the run was not started again")
	}
}

func TestAnalysisThatCannotRunKeepsTheTemplateOut(t *testing.T) {
	for template, want := range map[string]string{
		"gone":    `steps[1].analysis: Invalid value: AnalysisTemplate "gone" does not exist`,
		"needy":   "{{args.count}} has no value",
		"endless": "would never end",
	} {
		c := releaseAnalysed(t, `{steps: [{setWeight: 25}, {analysis: {templates: [{templateName: `+template+`}]}}]}`)
		c.expectPhase(v1alpha1.Degraded, want)
		if len(c.AnalysisRuns()) > 0 || len(c.ReplicaSets()) > 1 {
			t.Errorf("%s: there are %d runs and %d revisions", template, len(c.AnalysisRuns()), len(c.ReplicaSets()))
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
		c := releaseAnalysed(t, canary)
		c.Refuses = func(kind *k8s.Kind, _ bool) bool { return kind == kinds.AnalysisRun }
		c.promote()
		c.Run(time.Minute)
		if s := c.Rollout().Status; *s.CurrentStepIndex != 1 || !strings.Contains(s.Message, "is starting") {
			t.Errorf("%s: %s at step %d: %s", canary, s.Phase, *s.CurrentStepIndex, s.Message)
		}
		c.Refuses = nil
		c.Run(time.Minute)
		c.measure("", v1alpha1.AnalysisSuccessful)
		c.expectStep(v1alpha1.Healthy, 2, "")
	}
}

func TestRequiredAnalysesDecideWhenAnExperimentEnds(t *testing.T) {
	canary := `{steps: [` + experimentWith(`duration: 1h, analyses: [{name: a, templateName: once, requiredForCompletion: true}]`) + `]}`
	c := releaseAnalysed(t, canary)
	c.end("-a", v1alpha1.AnalysisSuccessful)
	c.expectStep(v1alpha1.Healthy, 1, "")

	c = releaseAnalysed(t, canary)
	c.Run(time.Hour)
	c.expectStep(v1alpha1.Progressing, 0, "0 of 1 required")
}

func TestExperimentsDryRunGoesToTheAnalysesThatItMatches(t *testing.T) {
	c := releaseAnalysed(t, `{steps: [`+experimentWith(`dryRun: [{metricName: once}], analyses: [{name: a, templateName: once}, {name: b, templateName: endless}]`)+`]}`)
	if first, second := c.run("-a").Spec.DryRun, c.run("-b").Spec.DryRun; len(first) != 1 || len(second) != 0 {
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
		c := releaseAnalysed(t, `{steps: [`+step+`]}`)
		if s := c.Rollout().Status; s.Phase != v1alpha1.Degraded || !strings.Contains(s.Message, want) || len(c.AnalysisRuns()) > 0 {
			t.Errorf("%s: %s with %d runs: %s; want %q", step, s.Phase, len(c.AnalysisRuns()), s.Message, want)
		}
	}
}

func TestRunHistoryLevelsOff(t *testing.T) {
	c := releaseAnalysed(t, `{steps: [{analysis: `+onceCheck+`}]}`)
	c.apply("analysis: {unsuccessfulRunHistoryLimit: 1}")
	var runs []string
	for i := range 16 {
		runs = append(runs, c.Rollout().Status.AnalysisRuns[0].Name)
		c.end(runs[i], []v1alpha1.AnalysisPhase{v1alpha1.AnalysisSuccessful, v1alpha1.AnalysisFailed}[i%2])
		c.Run(time.Second)
		c.release(fmt.Sprint("v", i+3))
	}
	for i, name := range runs {
		if want := i == 15 || (i%2 == 0 && i >= 6); (c.run(name) != nil) != want {
			t.Errorf("run %d: want kept = %t", i, want)
		}
	}
}
