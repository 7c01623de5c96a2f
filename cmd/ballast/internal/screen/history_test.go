package screen

import (
	"strings"
	"testing"
	"unicode/utf8"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// revisionsOf returns those of testdata/history.yaml, newest first.
func revisionsOf(r *v1alpha1.Rollout) []command.Revision {
	revision := func(number int64, hash, version string, standing names.Standing, earlier ...string) command.Revision {
		set := &appsv1.ReplicaSet{}
		set.CreationTimestamp, set.Annotations = r.CreationTimestamp, map[string]string{names.StandingAnnotation: string(standing)}
		set.Spec.Template.Spec.Containers = []corev1.Container{{Image: "registry.example.org/sales/shop:" + version}, {Image: "proxy:1.30"}}
		return command.Revision{Revision: names.Revision{Number: number, Hash: hash, Version: version, EarlierNumbers: earlier}, ReplicaSet: set}
	}
	return []command.Revision{
		revision(5, "dddddddddd", "v4", names.Failed), revision(4, "cccccccccc", "v3", names.Untried),
		revision(3, "aaaaaaaaaa", "v1", names.Proven, "1"), revision(2, "bbbbbbbbbb", "v2", names.Withdrawn),
	}
}

func TestHistoryFitsATerminalAndKeepsEachEntryOnOneLineElsewhere(t *testing.T) {
	r, _ := sample(t, "history", strings.NewReplacer(`!"`, `"`))
	expectGolden(t, "history", drawAll(Screen{}, r, nil))
	narrow := Screen{Now: drawnAt, Width: 100}.History(r, revisionsOf(r))
	expectGolden(t, "history-narrow", narrow)
	for line := range strings.SplitSeq(narrow, "\n") {
		if utf8.RuneCountInString(line) > 100 {
			t.Errorf("too long: %s", line)
		}
	}
}

func TestARollbackIsShownAfterTheMessageHasMovedOn(t *testing.T) {
	r, _ := sample(t, "history", strings.NewReplacer(`!"`, `"`))
	r.Status.Phase, r.Status.Message, r.Status.Abort, r.Status.RolledBackFrom = v1alpha1.Healthy, "", false, "bbbbbbbbbb"
	r.Spec.Traffic = make([]v1alpha1.TrafficTarget, 1)
	const want = "Rollback:  from bbbbbbbbbb to aaaaaaaaaa, 120m ago by oncall@example.org: totals are wrong\n"
	if got := drawAll(Screen{}, r, nil); !strings.Contains(got, want) || strings.Contains(got, "set by hand") {
		t.Errorf("want %s and no weights by hand in:\n%s", want, got)
	}
}

func TestADiffCannotSteerTheTerminal(t *testing.T) {
	r, _ := sample(t, "history", strings.NewReplacer())
	revisions := revisionsOf(r)
	revisions[0].Version = "v4\x1b[2J"
	revisions[0].ReplicaSet.Annotations[v1alpha1.SourceAnnotation] = `{"configMaps": [{"data": {"a": "\u001b]0;title\u0007\u009b2J\u007f", "b": "one\n\u202etwo\n"}}]}`
	revisions[2].ReplicaSet.Annotations[v1alpha1.SourceAnnotation] = `{"configMaps": [{"data": {"a": "plain", "b": "one\ntwo\n"}}]}`
	d, err := command.Compare(r, revisions, "", "")
	if err != nil {
		t.Fatal(err)
	}
	got := Screen{}.Difference(d)
	expectOnlyText(t, got)
	expectGolden(t, "diff", got)
}
