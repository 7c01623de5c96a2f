package dashboard

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func byHand(r *v1alpha1.Rollout)       { r.Spec.Traffic = make([]v1alpha1.TrafficTarget, 1) }
func pausedByHand(r *v1alpha1.Rollout) { r.Spec.Paused = true }
func noSteps(r *v1alpha1.Rollout)      { r.Spec.Strategy.Canary = nil }

func TestOnlyCommandsThatCanActAreOffered(t *testing.T) {
	releasing := shifted(10, 0, "")
	for name, test := range map[string]struct {
		rollout *v1alpha1.Rollout
		lacking []right
		want    string
	}{
		"healthy":          {healthy("a"), nil, ""},
		"paused by hand":   {healthy("a", releasing, pausedAt(1), pausedByHand), nil, "resume abort set-weight"},
		"moving":           {healthy("a", releasing), nil, "promote-full abort set-weight"},
		"at a pause":       {shop(), nil, "promote promote-full abort set-weight"},
		"aborted":          {healthy("a", releasing, aborted), nil, "retry"},
		"manual weights":   {healthy("a", releasing, pausedAt(1), byHand), nil, "hand-back abort set-weight"},
		"after a release":  {healthy("a", withPast("")), nil, "rollback"},
		"in the next":      {healthy("a", withPast(""), releasing), nil, "promote-full rollback abort set-weight"},
		"frozen":           {healthy("a", withPast(""), releasing, pausedAt(1), frozen), nil, "pass-freeze rollback abort"},
		"an invalid spec":  {healthy("a", releasing, pausedAt(1), heldFor(v1alpha1.ReasonInvalidSpec, "")), nil, "abort"},
		"behind a leader":  {healthy("a", releasing, heldFor(v1alpha1.ReasonBehindLeader, "")), nil, "abort set-weight"},
		"no router":        {healthy("a", releasing, func(r *v1alpha1.Rollout) { r.Spec.Ingress = nil }), nil, "promote-full abort"},
		"being deleted":    {healthy("a", releasing, pausedAt(1), func(r *v1alpha1.Rollout) { r.DeletionTimestamp = new(metav1.Now()) }), nil, ""},
		"may patch status": {shop(), []right{patchSpec}, "promote promote-full abort"},
		"may only view":    {shop(), []right{patchSpec, patchStatus}, ""},
	} {
		var got []string
		o := offersFor(newRollout("prod", test.rollout), test.lacking)
		for _, b := range o.Buttons {
			got = append(got, b.Name)
		}
		if o.SetWeight {
			got = append(got, setWeight.Name)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: offers %q, want %q", name, got, test.want)
		}
	}
}

func TestEveryCommandSaysWhatTheWeightsWillBe(t *testing.T) {
	at := func(weight float64, step int32, changes ...func(*v1alpha1.Rollout)) *v1alpha1.Rollout {
		return healthy("shop", append([]func(*v1alpha1.Rollout){shifted(weight, 0, ""), pausedAt(step)}, changes...)...)
	}
	noData := func(r *v1alpha1.Rollout) { r.Status.PauseConditions[0].Reason = v1alpha1.GuardHasNoData }
	waitingTemplate := func(r *v1alpha1.Rollout) { r.Status.Freeze.TemplateWaits = true }
	tried := func(r *v1alpha1.Rollout) {
		r.Spec.Strategy.Canary.Steps[0] = v1alpha1.CanaryStep{Experiment: &v1alpha1.Experiment{Templates: []v1alpha1.ExperimentTemplate{{Weight: new(5.0)}}}}
	}
	for _, test := range []struct {
		command string
		rollout *v1alpha1.Rollout
		want    string
	}{
		{"promote", at(10, 1), "rev 3 · v3 goes from 10% to 50%, and waits there for a promote. rev 2 · v2 has the other 50%."},
		{"promote", at(50, 3), "goes from 50% to 100%, and becomes stable."},
		{"promote", at(50, 3, guarded, noData), "stays at 50%, and waits there for a promote. rev 2 · v2 has the other 50%. A check may stop it"},
		{"promote-full", at(10, 1), "rev 3 · v3 gets 100% and becomes stable."},
		{"hand-back", at(30, 3, byHand), "goes from 30% to 50%, and waits"},
		{"hand-back", at(70, 3, byHand), "stays at 70%, and waits"},
		{"hand-back", at(30, 0, byHand, noSteps), "goes from 30% to 100%, and becomes stable."},
		{"hand-back", healthy("shop", byHand), "rev 2 · v2 has 100%."},
		{"retry", at(50, 3, aborted), "goes from 0% to 10%, then 50%, and waits"},
		{"retry", at(50, 3, aborted, noSteps, guarded), "goes from 0% to 10%, then 100%, and becomes stable."},
		{"retry", at(50, 3, aborted, tried), "On the way, requests also go to an experiment."},
		{"resume", at(30, 2, pausedByHand), "goes from 30% to 50%, and waits"},
		{"pass-freeze", healthy("shop", frozen, waitingTemplate), "it goes from 0% to 10%, then 50%"},
		{"abort", at(50, 3, withPast("")), "rev 2 · v2 (shop:v2) gets 100%, and rev 3 · v3 none."},
		{"rollback", at(50, 3, withPast("")), "rev 1 (shop:v1) gets 100%"},
	} {
		var question string
		for _, b := range offersFor(newRollout("prod", test.rollout), nil).Buttons {
			if b.Name == test.command {
				question = b.Question
			}
		}
		if !strings.Contains(question, test.want) {
			t.Errorf("%s asks %q, want %q", test.command, question, test.want)
		}
	}
}
