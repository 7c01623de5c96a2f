package model

import (
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// toldDespite runs a release that is aborted, retried and promoted, in which one write meets a fate. It reports whether there were that many.
func toldDespite(t *testing.T, outcome fate, write int) (told []string, reached bool) {
	rollout := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	overlay(t, rollout, []string{scenarioSpec, withIngress, "strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}"})
	c := New(rollout, spec.Options{})
	c.Run(time.Hour)
	c.fate = func(isWrite bool) fate {
		if isWrite {
			if write--; write == 0 {
				return outcome
			}
		}
		return succeeds
	}
	for i, edit := range []func(*v1alpha1.Rollout){
		func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v2" },
		func(r *v1alpha1.Rollout) { r.Status.Abort = true },
		func(r *v1alpha1.Rollout) { r.Status.Abort = false },
		func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil },
	} {
		c.Edit(edit)
		c.Run(time.Hour)
		for _, n := range c.Notifications {
			told = append(told, fmt.Sprint(i, n.Type))
		}
		c.Notifications = nil
	}
	return told, write <= 0
}

func TestNoFaultRepeatsANotificationAndOnlyACrashLosesOne(t *testing.T) {
	want := []string{"0Started", "0Waiting", "1Aborted", "2Started", "2Waiting", "3Promoted"}
	for _, outcome := range []fate{fails, losesReply, killsController} {
		for write, reached := 1, true; reached; write++ {
			var told []string
			told, reached = toldDespite(t, outcome, write)
			expected := want
			if outcome == killsController && len(told) == len(want)-1 {
				expected = slices.DeleteFunc(slices.Clone(want), func(n string) bool { return !slices.Contains(told, n) })
			}
			if !slices.Equal(told, expected) {
				t.Errorf("with the fate %d for write %d: got %v, want %v", outcome, write, told, want)
			}
		}
	}
}
