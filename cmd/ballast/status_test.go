package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestStatusSucceedsOnlyForTheReleaseThatItWaitedFor(t *testing.T) {
	type state struct {
		phase          v1alpha1.Phase
		latest, stable string
		change         func(*v1alpha1.Rollout)
		stale          bool
	}
	oldHealthy := state{phase: v1alpha1.Healthy, latest: "v1", stable: "v1"}
	releasing := state{phase: v1alpha1.Progressing, latest: "v2", stable: "v1"}
	released := state{phase: v1alpha1.Healthy, latest: "v2", stable: "v2"}
	degraded := func(change func(*v1alpha1.Rollout)) state { return state{v1alpha1.Degraded, "v2", "v1", change, false} }
	stale := func(s state) state { s.stale = true; return s }
	restartIn := func(d time.Duration) state {
		return state{v1alpha1.Healthy, "v1", "v1", func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &metav1.Time{Time: time.Now().Add(d)} }, false}
	}
	abort := func(r *v1alpha1.Rollout) { r.Status.Abort = true }
	frozen := func(latest, template string) state {
		return state{v1alpha1.Paused, latest, "v1", func(r *v1alpha1.Rollout) {
			r.Status.Freeze = &v1alpha1.RolloutFreeze{Template: template, TemplateWaits: true}
		}, false}
	}

	for name, c := range map[string]struct {
		states []state // all but the last must leave it waiting
		want   string
	}{
		"the health of the old spec does not count":  {[]state{stale(oldHealthy), releasing, released}, "healthy"},
		"nor does the abort of the old release":      {[]state{stale(degraded(abort)), released}, "healthy"},
		"a pause is waited out":                      {[]state{{phase: v1alpha1.Paused, latest: "v2", stable: "v1"}, released}, "healthy"},
		"a retry is waited for":                      {[]state{degraded(func(r *v1alpha1.Rollout) { r.Status.AbortedAt = &metav1.Time{} }), released}, "healthy"},
		"a release that was held back is waited for": {[]state{{v1alpha1.Paused, "v0", "v1", func(r *v1alpha1.Rollout) { r.Spec.Paused = true }, false}, released}, "healthy"},
		"a restart that is due is waited for":        {[]state{restartIn(time.Second), oldHealthy}, "healthy"},
		"a restart that is scheduled is not":         {[]state{restartIn(time.Hour)}, "healthy"},
		"an abort fails before the phase shows it":   {[]state{{v1alpha1.Paused, "v2", "v1", abort, false}}, "was aborted"},
		"a command is waited for":                    {[]state{{v1alpha1.Healthy, "v2", "v2", func(r *v1alpha1.Rollout) { r.Status.Command = &v1alpha1.Command{} }, false}, released}, "healthy"},
		"a weight set by hand fails": {[]state{releasing, {v1alpha1.Paused, "v2", "v1", func(r *v1alpha1.Rollout) {
			r.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionPaused, Reason: v1alpha1.ReasonHeldByTraffic}}
		}, false}}, "held"},
		"a frozen template is waited for":         {[]state{frozen("v0", "v2"), releasing, released}, "healthy"},
		"unless it is taken back":                 {[]state{frozen("v1", "v2"), oldHealthy}, "was replaced"},
		"also to that of the release before":      {[]state{frozen("v2", "v3"), releasing, released}, "was replaced"},
		"or another takes its place":              {[]state{frozen("v1", "v2"), frozen("v1", "v3")}, "was replaced"},
		"a missed deadline fails":                 {[]state{releasing, degraded(nil)}, "is degraded"},
		"an undo fails, though it ends in health": {[]state{releasing, oldHealthy}, "was replaced"},
		"a deletion fails":                        {[]state{{v1alpha1.Healthy, "v1", "v1", func(r *v1alpha1.Rollout) { r.DeletionTimestamp = &metav1.Time{} }, false}}, "being deleted"},
	} {
		var judge releaseJudge
		for i, s := range c.states {
			r := &v1alpha1.Rollout{Status: v1alpha1.RolloutStatus{Phase: s.phase, CurrentPodHash: s.latest, StableRS: s.stable}}
			if s.change != nil {
				s.change(r)
			}
			got, want := "waiting", "waiting"
			if _, end, err := judge.judge(r, !s.stale); end != "" {
				got = fmt.Sprint(end, " ", err)
			}
			if i == len(c.states)-1 {
				want = c.want
			}
			if !strings.Contains(got, want) {
				t.Errorf("%s: state %d: got %q, want %q", name, i, got, want)
			}
		}
	}
}

func TestUntilPausedEndsOnlyAtAPauseStep(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*v1alpha1.Rollout)
		want   outcome
	}{
		"a pause step":           {func(*v1alpha1.Rollout) {}, paused},
		"one that is promoted":   {func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil }, ""},
		"a pause by hand":        {func(r *v1alpha1.Rollout) { r.Spec.Paused = true }, ""},
		"a guard without data":   {func(r *v1alpha1.Rollout) { r.Status.PauseReason = v1alpha1.GuardHasNoData }, ""},
		"a revision that is out": {func(r *v1alpha1.Rollout) { r.Status.WithoutWeightSince = &metav1.MicroTime{} }, ""},
		"an abort":               {func(r *v1alpha1.Rollout) { r.Status.Abort = true }, aborted},
		"no pause until the end": {func(r *v1alpha1.Rollout) { r.Status = v1alpha1.RolloutStatus{Phase: v1alpha1.Healthy} }, healthy},
	} {
		r := &v1alpha1.Rollout{Status: v1alpha1.RolloutStatus{
			Phase: v1alpha1.Paused, PauseReason: v1alpha1.CanaryPauseStep, PauseConditions: []v1alpha1.PauseCondition{{Reason: v1alpha1.CanaryPauseStep}},
		}}
		c.change(r)
		if _, got, _ := (&releaseJudge{until: paused}).judge(r, true); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
