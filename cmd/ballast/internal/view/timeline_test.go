package view

import (
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestASwitchSharesALineOnlyWithTheCommandThatCausedIt(t *testing.T) {
	sent := metav1.NowMicro()
	for name, test := range map[string]struct {
		command v1alpha1.Command
		after   time.Duration
		want    []string
	}{
		"at once":         {v1alpha1.Command{Verb: "promote", User: "dev"}, 0, []string{"promote → step 3: why"}},
		"after some time": {v1alpha1.Command{Verb: "promote", User: "dev"}, time.Minute, []string{"promote: why", "step 3"}},
		"before it":       {v1alpha1.Command{Verb: "promote", User: "dev"}, -time.Second, []string{"step 3: why", "promote: why"}},
		"another's":       {v1alpha1.Command{Verb: "promote", User: "oncall"}, 0, []string{"promote: why", "step 3: why"}},
		"refused":         {v1alpha1.Command{Verb: "promote", User: "dev", Refusal: "no"}, 0, []string{"promote (refused): why", "step 3: why"}},
		"moves no weight": {v1alpha1.Command{Verb: "pause", User: "dev"}, 0, []string{"pause: why", "step 3: why"}},
	} {
		test.command.Time, test.command.Reason = &sent, "why"
		var got []string
		for _, event := range Timeline(&v1alpha1.RolloutStatus{Commands: []v1alpha1.Command{test.command}, History: []v1alpha1.TrafficSwitch{{
			Time: metav1.NewMicroTime(sent.Add(test.after)), Cause: "step 3", Origin: v1alpha1.Origin{By: v1alpha1.ByPerson, User: "dev", Reason: "why"},
		}}}) {
			got = append(got, WithReason(event.What(), event.Reason))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
