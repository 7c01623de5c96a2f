package e2e

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// pastEntries are the lists of history -o json that only grow.
type pastEntries struct {
	Releases []v1alpha1.Release
	Switches []v1alpha1.TrafficSwitch
	Commands []v1alpha1.Command
}

func (r *rollout) pastEntries() (past pastEntries) {
	r.Helper()
	r.must(json.Unmarshal([]byte(r.cli("history shop -o json")), &past))
	return past
}

func (e *env) expectLines(text string, patterns ...string) {
	e.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)" + pattern + "$").MatchString(text) {
			e.Errorf("no line matches %s in:\n%s", pattern, text)
		}
	}
}

// switchesOn returns the revisions and weights in a page's list of switches, oldest first. The version goes with the pods.
func switchesOn(html string) (moves []string) {
	for _, move := range slices.Backward(regexp.MustCompile(`>(rev \d+)[^<]*<span class="soft">(\S+ →)</span> <b>(\S+)</b>`).FindAllStringSubmatch(html, -1)) {
		moves = append(moves, move[1]+" "+move[2]+" "+move[3])
	}
	return moves
}

func TestHistorySaysWhoAndWhyAndAnUndoChangesNoEarlierEntry(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(steps(weight(20), hold))
	site, path := e.startDashboard(), "/rollouts/up/"+e.namespace+"/shop"
	page := e.followDashboard(site + "/live" + path)

	r.patch("rollouts", r.name, "metadata: {annotations: {kubernetes.io/change-cause: Add gift cards}}")
	r.change(image("v2"), "minReadySeconds: 1")
	r.waitForPause(1)
	r.cli("history shop --diff", "--- revision 1 (v1)", "+++ revision 2 (v2)", "-    - image: shop:v1", "+    - image: shop:v2", "Also changed: spec.minReadySeconds")
	r.cli("history shop --diff -o json", `"spec.minReadySeconds"`)
	r.cli("promote shop --reason=tests-pass")
	first := r.waitForStable("v2").PreviousStableRS
	page(`value="rollback"`, `name="to" value="`+first+`"`)

	r.cli("set image shop app=shop:v3 --reason=try")
	r.waitForPause(1)
	r.cli("abort shop --reason=slow")
	r.waitForWeights(shares{"v2": 100})
	r.expectLines(r.cli("get shop"), `^Message: +aborted: by request of admin: slow.*`, `^Aborted: +\d+s ago by admin`)

	e.post(http.DefaultClient, site+path, pressed("rollback", page("abort by admin"), "to", first, "reason", "<b>totals</b> are wrong"), http.StatusOK, "rolled back")
	r.waitFor("the rollback to end", func(s v1alpha1.RolloutStatus) bool {
		last := s.Releases[len(s.Releases)-1]
		return last.Outcome == v1alpha1.RolledBack && last.EndedAt != nil
	})
	r.expectLines(r.cli("get shop"), `^Rollback: +from \w+ to `+first+`, \d+s ago by admin`)
	before := r.pastEntries()
	page("rollback by admin", "abort by admin", "Rolled back to", "change: Add gift cards", "&lt;b&gt;totals&lt;/b&gt; are wrong")
	// A rollback whose pods get ready one by one is several switches, and the page may be at the first.
	var moves int
	for _, entry := range before.Switches {
		moves += len(entry.Weights)
	}
	var shownBefore []string
	e.eventually(func() error {
		shownBefore = switchesOn(e.fetch(site + path))
		return unless(len(shownBefore) == moves, "the page shows %q, of %d moves", shownBefore, moves)
	})

	r.cli("undo shop --reason=tidy", "revision 1 (v1)")
	r.waitForStable("v1")
	after := r.pastEntries()
	kept := pastEntries{after.Releases[:len(before.Releases)], after.Switches[:len(before.Switches)], after.Commands[:len(before.Commands)]}
	if !equality.Semantic.DeepEqual(before, kept) {
		t.Errorf("the undo has changed\n%+v\nto\n%+v", before, after)
	}
	if shown := switchesOn(page("Healthy", "tidy", ">rev 4 · v1</b> <span class=\"tag\">stable")); len(shownBefore) < 10 || !slices.Equal(shown, shownBefore) {
		t.Errorf("the undo has changed the page's switches from %q to %q", shownBefore, shown)
	}

	r.expectLines(r.cli("history shop"),
		`#2 +shop:v2 +Promoted +\d+s +by admin: tests-pass; change: Add gift cards`,
		`#3 +shop:v3 +Aborted +\d+s +by admin: slow; started by admin: try`,
		`#1 +shop:v1 +RolledBack +\d+s +by admin: <b>totals</b> are wrong`,
		`step 1/2 +#1 80%, #2 20% +step`,
		`Z +promote .* person +admin: tests-pass`,
		`Z +abort .* person +admin: slow`,
		`Z +rollback +#1 100%, #2 0% +person +admin.*`,
		`Z +undo +- +person +admin: tidy`,
		`^2 .* was stable, rolled back .* shop:v2`, `^3 .* failed .* shop:v3`, `^4 \(was 1\) .* v1 +stable .* shop:v1`)
	r.cli("history shop --diff 2 3", "+    - image: shop:v3", "settings are the same")
	r.cli("history shop --diff 1 3 -o json", `"diff": "--- revision 4 (v1)`, `"changedFields": []`) // the undo has left minReadySeconds as it was
}
