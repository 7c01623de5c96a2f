package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const twoPauses = "{setWeight: 20}, {pause: {}}, {setWeight: 50}, {pause: {}}"

// send returns why the controller has refused a command, or "".
func (c cluster) send(command v1alpha1.Command) string {
	c.t.Helper()
	command.ID, command.User, command.Reason = fmt.Sprint(len(c.Events), c.Now), "oncall", "why not"
	c.edit(func(r *v1alpha1.Rollout) { r.Status.Command = &command })
	status := c.Rollout().Status
	if last := len(status.Commands) - 1; status.Command != nil || last < 0 || status.Commands[last].ID != command.ID {
		c.t.Fatalf("the command %s has no answer", command.Verb)
	}
	return status.Commands[len(status.Commands)-1].Refusal
}

func (c cluster) must(verb v1alpha1.Verb) {
	c.t.Helper()
	if refusal := c.send(v1alpha1.Command{Verb: verb, Position: c.Rollout().Status.Position()}); refusal != "" {
		c.t.Fatalf("%s is refused: %s", verb, refusal)
	}
}

// editBy changes the spec as a verb does.
func (c cluster) editBy(verb v1alpha1.Verb, edit func(*v1alpha1.Rollout)) {
	c.edit(func(r *v1alpha1.Rollout) {
		note := v1alpha1.Edit{Command: v1alpha1.Command{ID: "id", Verb: verb, User: "dev", Reason: "ticket 7"}, UID: string(r.UID), Generation: r.Generation + 1}
		metav1.SetMetaDataAnnotation(&r.ObjectMeta, v1alpha1.CommandAnnotation, k8s.JSON(note))
		edit(r)
	})
}

func (c cluster) expectEvent(reason, text string) {
	c.t.Helper()
	if !slices.ContainsFunc(c.Events, func(e event.Event) bool { return e.Reason == reason && strings.Contains(e.Message, text) }) {
		c.t.Errorf("no event %s with %q in %v", reason, text, c.Events)
	}
}

// expectSwitchBy compares the origin of the last switch with the start of some text.
func (c cluster) expectSwitchBy(want string) {
	c.t.Helper()
	history := c.Rollout().Status.History
	if got := fmt.Sprint(history[len(history)-1].Origin); got != want && (!strings.HasSuffix(want, ":") || !strings.HasPrefix(got, want)) {
		c.t.Errorf("the last switch has %q, want %q", got, want)
	}
}

const byOncall = "cause: person, user: oncall, reason: why not"

func TestACommandThatCannotTakeEffectIsRefusedAndNeverFires(t *testing.T) {
	const wrong = "selector: {matchLabels: {app: typo}}"
	for name, test := range map[string]struct {
		edit    string
		command v1alpha1.Command
		want    string
	}{
		"a promote under an invalid spec":      {wrong, v1alpha1.Command{Verb: v1alpha1.VerbPromote}, "invalid spec: spec.selector"},
		"a full promotion under one":           {wrong, v1alpha1.Command{Verb: v1alpha1.VerbPromoteFull}, "invalid spec: spec.selector"},
		"a promote for another pause":          {"{}", v1alpha1.Command{Verb: v1alpha1.VerbPromote, Position: "other.1.1"}, "moved on"},
		"an abort of another release":          {"{}", v1alpha1.Command{Verb: v1alpha1.VerbAbort, Position: "other"}, "moved on"},
		"a promote whose sender has died":      {"{}", v1alpha1.Command{Verb: v1alpha1.VerbPromote, Expires: &metav1.Time{Time: time.Unix(1, 0)}}, "expired"},
		"a full promotion under spec.traffic":  {"traffic: [{revision: 1, weight: 80}, {revision: 2, weight: 20}]", v1alpha1.Command{Verb: v1alpha1.VerbPromoteFull}, "spec.traffic"},
		"a retry of a release that goes on":    {"{}", v1alpha1.Command{Verb: v1alpha1.VerbRetry}, "not aborted"},
		"a rollback to nothing":                {"{}", v1alpha1.Command{Verb: v1alpha1.VerbRollback, To: "other"}, "no revision"},
		"a verb that the controller never had": {"{}", v1alpha1.Command{Verb: "launch"}, "no such verb"},
	} {
		t.Run(name, func(t *testing.T) {
			c := running(t, withIngress, "replicas: 10", steps(twoPauses))
			c.release("v2")
			c.apply(test.edit)
			if got := c.send(test.command); !strings.Contains(got, test.want) {
				t.Errorf("got the refusal %q, want %q", got, test.want)
			}
			c.expectEvent("CommandRefused", test.want)
			c.apply("{selector: {matchLabels: {app: shop}}, traffic: null}")
			c.Run(time.Hour)
			c.expect("v1 10 at 80.0%, v2 2 at 20.0%")
		})
	}
}

func TestEachSwitchSaysWhoOrWhatCausedIt(t *testing.T) {
	c := guarded(t, steps("{setWeight: 10}, {pause: {}}, {setWeight: 20}, {pause: {duration: 5m}}, {setWeight: 30}, {pause: {}}, {setWeight: 40}, {pause: {}}"))
	c.RequestsPerSecond = 100
	c.release("v2")
	c.Run(time.Minute)
	c.expectSwitchBy("cause: step")

	c.must(v1alpha1.VerbPromote)
	c.expectSwitchBy(byOncall)
	c.expectEvent("RolloutPromoted", "past step 2/8 ("+byOncall+")")
	c.expectEvent(event.TrafficSwitched, "10.0% to 20.0% ("+byOncall+")")
	c.setReady("v2", 0)
	c.expectSwitchBy("cause: failover")
	c.setReady("v2", 2)
	c.expectSwitchBy("cause: failover")
	c.Run(10 * time.Minute)
	c.expectSwitchBy("cause: step")

	c.promote() // by a patch, which has no name
	c.expectSwitchBy("cause: person")
	c.editBy(v1alpha1.VerbSetWeight, func(r *v1alpha1.Rollout) {
		overlay(t, r, "traffic: [{revision: 1, weight: 95}, {revision: 2, weight: 5}]")
	})
	c.expectSwitchBy("cause: person, user: dev, reason: ticket 7")
	c.apply("traffic: [{revision: 1, weight: 96}, {revision: 2, weight: 4}]") // the annotation is still there
	c.expectSwitchBy("cause: person")
	c.must(v1alpha1.VerbAbort)
	c.expectSwitchBy(byOncall)
	c.expectPhase(v1alpha1.Degraded, "aborted: by request of oncall: why not")

	c.apply("traffic: null")
	c.release("bad")
	c.Run(time.Minute)
	c.expectSwitchBy("cause: guard, reason:")
	var verbs []v1alpha1.Verb
	for _, command := range c.Rollout().Status.Commands {
		verbs = append(verbs, command.Verb)
	}
	if fmt.Sprint(verbs) != "[promote traffic abort]" {
		t.Errorf("the commands are %v", verbs)
	}
}

func TestAPromoteThatWaitsForTheEndOfAPauseByHandKeepsItsName(t *testing.T) {
	c := running(t, withIngress, "replicas: 10", steps(twoPauses))
	c.release("v2")
	c.apply("paused: true")
	c.must(v1alpha1.VerbPromote)
	c.expect("v1 10 at 80.0%, v2 2 at 20.0%")
	c.apply("paused: false")
	c.expect("v1 10 at 50.0%, v2 5 at 50.0%")
	c.expectEvent("RolloutPromoted", byOncall)
}

func TestTheReleasesAreKeptAsTheyEnded(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 20}, {pause: {}}"))
	annotate := func(cause string) {
		c.edit(func(r *v1alpha1.Rollout) {
			metav1.SetMetaDataAnnotation(&r.ObjectMeta, v1alpha1.ChangeCauseAnnotation, cause)
		})
	}
	annotate("before")
	c.release("v2")
	annotate("for v3")
	c.Run(time.Minute)
	c.release("v3")
	c.must(v1alpha1.VerbAbort)
	c.must(v1alpha1.VerbRetry)
	c.Run(2 * time.Minute)
	c.must(v1alpha1.VerbPromote)
	c.rollBack("v1")
	c.release("v4")
	annotate("after")
	c.promote()
	c.editBy(v1alpha1.VerbUndo, func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v1" })

	var got []string
	for _, entry := range c.Rollout().Status.Releases {
		line := fmt.Sprintf("%d %v %q from %s", entry.Revision, entry.Images, entry.ChangeCause, entry.Started.User)
		if entry.EndedAt != nil {
			line += fmt.Sprintf(": %s after %s by %s %s", entry.Outcome, entry.EndedAt.Sub(entry.StartedAt.Time), entry.Ended.By, entry.Ended.User)
		}
		got = append(got, strings.TrimSpace(line))
	}
	want := []string{
		`1 [v1] "" from : Promoted after 0s by step`,
		`2 [v2] "before" from : Replaced after 1m0s by person`,
		`3 [v3] "for v3" from : Aborted after 0s by person oncall`,
		`3 [v3] "for v3" from oncall: Promoted after 2m0s by person oncall`,
		`1 [v1] "" from oncall: RolledBack after 0s by person oncall`,
		`4 [v4] "after" from : Promoted after 0s by person`,
		`5 [v1] "" from dev`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}

	for i := range 60 {
		c.release(fmt.Sprint("w", i))
	}
	if list := c.Rollout().Status.Releases; len(list) != 50 || list[0].Images[0] != "w10" {
		t.Errorf("there are %d releases, from %v", len(list), list[0].Images)
	}
}

func TestAnAnnotationThatIsNoVerbsOwnNamesNobody(t *testing.T) {
	for name, note := range map[string]string{
		"damaged":             "{",
		"from another object": `{"id": "1", "verb": "set-image", "user": "dev", "uid": "other", "generation": 2}`,
		"too long for status": `{"id": "1", "verb": "set-image", "user": "` + strings.Repeat("x", 257) + `", "uid": "rollout", "generation": 2}`,
	} {
		c := running(t)
		c.edit(func(r *v1alpha1.Rollout) {
			r.Annotations, r.Spec.Template.Spec.Containers[0].Image = map[string]string{v1alpha1.CommandAnnotation: note}, "v2"
		})
		if status := c.Rollout().Status; len(status.Commands) > 0 || status.Releases[1].Started.User != "" {
			t.Errorf("%s: got %+v and %+v", name, status.Commands, status.Releases[1])
		}
	}
}

func TestATemplateThatWaitsBehindAPauseKeepsItsAuthorAndBarsAPromote(t *testing.T) {
	c := running(t, withIngress, steps(twoPauses))
	c.edit(func(r *v1alpha1.Rollout) { r.Annotations = map[string]string{v1alpha1.ChangeCauseAnnotation: "for v2"} })
	c.release("v2")
	c.Run(time.Minute)
	c.apply("paused: true")
	c.editBy(v1alpha1.VerbSetImage, func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v3" })
	if refusal := c.send(v1alpha1.Command{Verb: v1alpha1.VerbPromoteFull}); !strings.Contains(refusal, "holds another template back") {
		t.Errorf("got %q", refusal)
	}
	c.apply("paused: false")
	c.Run(time.Minute)
	c.release("v4")
	c.Run(time.Minute)
	c.release("v3")
	if list := c.Rollout().Status.Releases; list[2].Started.User != "dev" || list[2].ChangeCause != "" || list[3].Started.User+list[4].Started.User != "" {
		t.Errorf("got %+v", list[2:])
	}
}

func TestTheSwitchThatWithdrawsAReplacedCanaryNamesWhoSetTheImage(t *testing.T) {
	for _, stable := range []string{"dynamicStableScale: false", "dynamicStableScale: true"} { // the second has to grow first
		c := running(t, withIngress, steps("{pause: {}}, {setWeight: 50}, {pause: {}}", stable))
		c.release("v2")
		c.promote()
		c.Run(time.Hour)
		c.StartDelay = func() time.Duration { return time.Minute }
		before := len(c.Rollout().Status.History)
		c.editBy(v1alpha1.VerbSetImage, func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = "v3" })
		c.Run(time.Hour)
		if got := c.Rollout().Status.History[before:]; len(got) != 1 || got[0].Cause != "new template" || got[0].User != "dev" {
			t.Errorf("%s: the switches are %+v", stable, got)
		}
	}
}
