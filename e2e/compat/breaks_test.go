package compat

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
)

// facts are things that users may rely on, each as a line of text that goes from the general to the particular.
type facts = sets.Set[string]

// expectKept fails the test for each released fact that no longer holds.
func expectKept(t *testing.T, released, present facts) {
	t.Helper()
	if len(released) == 0 {
		t.Fatal("nothing was found in the release, so this check is broken")
	}
	t.Logf("the release has %d facts", len(released))
	reportBreaks(t, "no longer holds", sets.List(released.Difference(present)))
}

// reportBreaks fails the test for each break that CHANGELOG.md does not list.
func reportBreaks(t *testing.T, how string, breaks []string) {
	t.Helper()
	changelog := version{root: checkout}.read(t, "CHANGELOG.md")
	for _, broken := range unlisted(breaks, changelog) {
		t.Errorf("`%s` %s: undo that, or list it with its upgrade step in CHANGELOG.md", broken, how)
	}
}

var changelogEntry = regexp.MustCompile("(?m)^- `([^`]+)`: +\\S")

// unlisted lets an entry cover all that lies below it, such as the flags of a verb or the fields of a field.
func unlisted(breaks []string, changelog string) []string {
	_, unreleased, _ := strings.Cut(changelog, "\n## Unreleased\n")
	unreleased, _, _ = strings.Cut(unreleased, "\n## ")
	for _, entry := range changelogEntry.FindAllStringSubmatch(unreleased, -1) {
		covered := regexp.MustCompile("^" + regexp.QuoteMeta(entry[1]) + `($|[ .:=\[])`)
		breaks = slices.DeleteFunc(breaks, covered.MatchString)
	}
	return breaks
}

func TestOnlyAnUnreleasedEntryWithAStepAllowsABreak(t *testing.T) {
	const changelog = "# Changelog\n\n## Unreleased\n\n" +
		"- `field Rollout.spec.pause`: use hold.\n" +
		"- `ballast undo`:\n" +
		"\n## v0.1.0\n\n" +
		"- `ballast retry`: use abort.\n"
	allowed := []string{"field Rollout.spec.pause", "field Rollout.spec.pause.until is string"}
	refused := []string{"field Rollout.spec.paused", "ballast undo", "ballast retry"}
	if got := unlisted(slices.Concat(allowed, refused), changelog); !slices.Equal(got, refused) {
		t.Errorf("want %q, got %q", refused, got)
	}
}
