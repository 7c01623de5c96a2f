package core_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	headerStep     = "{setHeaderRoute: {name: testers, match: [{headerName: Tester, headerValue: {exact: x}}]}}"
	experimentStep = "{experiment: {templates: [{name: new, specRef: canary, weight: 10}]}}"
	analysisStep   = "{analysis: " + onceCheck + "}"
)

// holds are the ways to hold a release, each with the way to end that.
var holds = map[string]struct{ begin, end func(cluster) }{
	"paused":           {func(c cluster) { c.apply("paused: true") }, func(c cluster) { c.apply("paused: false") }},
	"missing template": {func(c cluster) { c.Delete(kinds.AnalysisTemplate, "once") }, func(c cluster) { c.putTemplates() }},
	"frozen":           {func(c cluster) { c.freeze("all", "{}") }, func(c cluster) { c.Delete(kinds.Freeze, "all") }},
	"missing Service": {
		func(c cluster) { c.apply("strategy: {canary: {canaryService: typo}}") },
		func(c cluster) { c.apply("strategy: {canary: {canaryService: canary}}") },
	},
}

// exposed reports whether any request can reach another revision than v1.
func (c cluster) exposed() bool {
	return len(c.Routes().Split) > 1 || len(c.Routes().Matched) > 0
}

func TestAHeldReleaseGivesTheNewCodeNoRequest(t *testing.T) {
	for name, hold := range holds {
		for _, first := range []string{"{setWeight: 10}", headerStep, experimentStep} {
			for _, begun := range []bool{false, true} {
				t.Run(fmt.Sprint(name, first, begun), func(t *testing.T) {
					c := running(t, withIngress, steps(first+", {pause: {}}, "+analysisStep))
					c.StartDelay = func() time.Duration { return time.Minute }
					if begun { // its pods are starting
						c.release("v2")
					}
					hold.begin(c)
					c.release("v2")
					if c.Run(time.Hour); c.exposed() {
						t.Errorf("during the hold the routes are %+v", c.Routes())
					}
					hold.end(c)
					if c.Run(time.Hour); !c.exposed() {
						t.Errorf("after the hold the routes are %+v: %s", c.Routes(), c.Rollout().Status.Message)
					}
				})
			}
		}
	}
}

func TestAHoldKeepsWhatTheNewCodeAlreadyHas(t *testing.T) {
	for name, hold := range holds {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, steps("{setWeight: 25}, "+headerStep+", "+experimentStep+", "+analysisStep))
			c.release("v2")
			hold.begin(c)
			c.release("v3")
			c.Run(time.Hour)
			if c.expect("v1 4 at 65.0%, v2 1 at 25.0%, v2 1 at 10.0%"); len(c.Routes().Matched) != 1 {
				t.Errorf("the header route leads to %v", c.Routes().Matched)
			}
		})
	}
}

func TestRemovingTrafficDuringAHoldBringsNoRouteOrExperimentBack(t *testing.T) {
	for _, first := range []string{headerStep, experimentStep} {
		c := running(t, withIngress, steps(first+", {pause: {}}"))
		c.release("v2")
		c.apply("traffic: [{revision: stable, weight: 100}]")
		c.apply("paused: true")
		c.apply("traffic: null")
		if c.Run(time.Hour); c.exposed() {
			t.Errorf("%s: during the hold the routes are %+v", first, c.Routes())
		}
		c.apply("paused: false")
		if c.Run(time.Minute); !c.exposed() {
			t.Errorf("%s: after the hold the routes are %+v", first, c.Routes())
		}
	}
}

func TestAnArgumentThatReadsTheReleasesStatusKeepsNoTemplateOut(t *testing.T) {
	c := running(t, withIngress, steps(`{analysis: {templates: [{templateName: needy}], args: [{name: count, valueFrom: {fieldRef: {fieldPath: "status.traffic[1].revision"}}}]}}`))
	c.release("v2")
	if len(c.ReplicaSets()) != 2 {
		t.Errorf("the release has not begun: %s", c.Rollout().Status.Message)
	}
}

func TestAMissingTemplateLeavesTheWayBackToStableOpen(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 25}, "+analysisStep))
	c.release("v2")
	c.Delete(kinds.AnalysisTemplate, "once")
	c.release("v1")
	c.Run(time.Hour)
	c.expect("v1 4 at 100.0%")
}

func TestAnUnknownRevisionInTrafficKeepsANewTemplateOut(t *testing.T) {
	c := running(t, withIngress)
	c.apply("traffic: [{revision: typo, weight: 1}]")
	c.release("v2")
	if c.expectPhase(v1alpha1.Degraded, "no such revision"); len(c.ReplicaSets()) != 1 {
		t.Errorf("there are %d revisions", len(c.ReplicaSets()))
	}
}

func TestAPauseSaysThatATemplateWaits(t *testing.T) {
	c := running(t, withIngress)
	c.apply("paused: true")
	c.release("v2")
	c.expectPhase(v1alpha1.Paused, "resume to go on; the new template waits")
}
