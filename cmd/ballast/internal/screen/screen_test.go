package screen

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func sample(t *testing.T, name string, edit *strings.Replacer) (*v1alpha1.Rollout, []corev1.Pod) {
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	var objects struct {
		Rollout v1alpha1.Rollout
		Pods    []corev1.Pod
	}
	if err := yaml.Unmarshal([]byte(edit.Replace(string(text))), &objects); err != nil || objects.Rollout.DecodeError != "" {
		t.Fatal(err, objects.Rollout.DecodeError)
	}
	return &objects.Rollout, objects.Pods
}

var drawnAt = time.Date(2026, 3, 1, 12, 0, 48, 0, time.UTC)

func drawAll(s Screen, r *v1alpha1.Rollout, pods []corev1.Pod) string {
	s.Now = drawnAt
	return page(s.Rollout(r, pods), s.History(r, nil), s.List([]Listed{{"eu", r}}, true, true))
}

func expectGolden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name + ".golden"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
		t.Errorf("%s: %v; if the change is meant, run with -update (-want +got):\n%s", path, err, diff)
	}
}

func expectOnlyText(t *testing.T, got string) {
	t.Helper()
	if i := strings.IndexFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }); i >= 0 {
		t.Errorf("control character in %q", got[i:])
	}
}

func TestAReleaseIsDrawnInFull(t *testing.T) {
	r, pods := sample(t, "release", strings.NewReplacer())
	expectGolden(t, "release", drawAll(Screen{}, r, pods))
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9]+m")

func TestColourKeepsTheLayout(t *testing.T) {
	for name, word := range map[string]string{"release": "\x1b[33mPaused", "history": "\x1b[31mguard"} {
		r, pods := sample(t, name, strings.NewReplacer())
		coloured := drawAll(Screen{Colour: true, Width: 100}, r, pods)
		stripped := regexp.MustCompile(" +\n").ReplaceAllString(colourCode.ReplaceAllString(coloured, ""), "\n")
		if diff := cmp.Diff(drawAll(Screen{Width: 100}, r, pods), stripped); diff != "" || !strings.Contains(coloured, word) {
			t.Errorf("%q is missing, or the layout differs:\n%s", word, diff)
		}
	}
}

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	for _, name := range []string{"release", "history"} {
		r, pods := sample(t, name, strings.NewReplacer())
		lines := strings.Count(drawAll(Screen{}, r, pods), "\n")
		r, pods = sample(t, name, strings.NewReplacer(`!"`, `\e]0;title\a\x9b2J\u202e\r\n\t\f"`))
		got := drawAll(Screen{}, r, pods)
		expectOnlyText(t, got+drawAll(Screen{Width: 160}, r, pods))
		if strings.Count(got, "\n") != lines || !strings.Contains(got, `\x1b]0;title\a`) {
			t.Errorf("the text is not spelled out on its own line:\n%s", got)
		}
	}
}

func TestAStaleStatusIsNotShownAsCurrent(t *testing.T) {
	r, _ := sample(t, "release", strings.NewReplacer("phase: Paused", "phase: Healthy", "observedGeneration: 3", "observedGeneration: 2"))
	if got := drawAll(Screen{}, r, nil); strings.Contains(got, "Healthy") || !strings.Contains(got, "to see generation 3") {
		t.Error(got)
	}
}
