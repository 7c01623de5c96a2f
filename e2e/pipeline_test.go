package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// pipeline is a run of the script in the manual. Its smoke test waits for the file "result", and exits with the code in it.
type pipeline struct {
	*verb
	folder string
}

func (e *env) startPipeline(image string) pipeline {
	e.Helper()
	page, err := os.ReadFile("../docs/cli.md")
	e.must(err)
	script := regexp.MustCompile("(?s)## In a pipeline.*?```sh\n(.*?)```").FindSubmatch(page)[1]
	folder := e.TempDir()
	e.must(os.WriteFile(filepath.Join(folder, "smoke-test"), []byte("#!/bin/sh\necho testing\nuntil [ -s result ]; do sleep 0.1; done\nexit $(cat result)\n"), 0o700))
	log, err := os.Create(filepath.Join(folder, "log"))
	e.must(err)
	shell := exec.CommandContext(e.ctx, "bash", "-c", string(script))
	shell.Dir, shell.Stdout, shell.Stderr = folder, log, log
	shell.Env = append(os.Environ(), "IMAGE="+image, "KUBECONFIG="+e.kubeconfigWith(nil), "PATH="+filepath.Dir(ballastProgram)+":"+os.Getenv("PATH"))
	e.must(shell.Start())
	p := pipeline{&verb{e, shell, log.Name()}, folder}
	e.Cleanup(func() { p.testEndsWith("1") }) // so that no smoke test is left waiting
	e.must(log.Close())
	return p
}

func (p pipeline) testEndsWith(code string) {
	p.must(os.WriteFile(filepath.Join(p.folder, "result"), []byte(code), 0o600))
}

func (p pipeline) expectEnd(code int, text string) {
	p.Helper()
	_ = p.process.Wait() // the exit code says it all
	if got := p.process.ProcessState.ExitCode(); got != code || !strings.Contains(p.output(), text) {
		p.Fatalf("want exit code %d and %q, got %d and:\n%s", code, text, got, p.output())
	}
}

func TestOfTwoRacingPipelinesNeitherActsOnTheOthersRelease(t *testing.T) {
	for name, result := range map[string]string{"a promote": "0", "an abort": "1"} {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			r := e.rollout(steps(weight(20), hold, weight(50), hold))
			r.startLoad()
			first := e.startPipeline("shop:v2")
			first.waitForOutput("testing")
			second := e.startPipeline("shop:v3")
			second.waitForOutput("testing")

			first.testEndsWith(result)
			first.expectEnd(1, "nothing was done: the latest release of rollout shop is not of shop:v2")
			if status := r.get().Status; status.Abort || stepOf(status) != 1 || len(status.PauseConditions) == 0 {
				e.Errorf("the second release has %s", summary(status))
			}
			second.testEndsWith("0")
			second.expectEnd(0, "Healthy")
			if tests := strings.Count(second.output(), "testing"); tests != 2 {
				e.Errorf("it was tested at %d of 2 pauses", tests)
			}
		})
	}
}

func TestAPipelineAbortsWhatFailsItsTestAndStatusNamesTheOutcome(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(steps(weight(20), hold))
	p := e.startPipeline("shop:v2")
	p.testEndsWith("1")
	p.expectEnd(1, "rollout shop aborted")
	hash := r.waitForPhase(v1alpha1.Degraded).CurrentPodHash

	for revision, want := range map[string]string{"shop:v2": "aborted " + hash, "2": "aborted " + hash, "shop:v1": "replaced "} {
		output, err := exec.CommandContext(e.ctx, ballastProgram, "status", "shop", "-o", "json", "--revision", revision, "--kubeconfig", e.Kubeconfig, "-n", e.namespace).Output()
		var report struct{ Outcome, PodTemplateHash string }
		if e.must(json.Unmarshal(output, &report)); err == nil || report.Outcome+" "+report.PodTemplateHash != want {
			e.Errorf("%s: want %q and a failure, got %s (%v)", revision, want, output, err)
		}
	}
}
