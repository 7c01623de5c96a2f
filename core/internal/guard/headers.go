package guard

import (
	"cmp"
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/internal/check"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func (c Case) headerOnly() bool {
	return c.HeaderRoutes && c.Canary.Asked == 0
}

// judgeHeaderRoutes puts the verdict on a canary without weight into next. Nobody need ever send the header, so only a
// suspicion holds the release. Nothing gets past unmeasured by that: the revision is cleared at a split alone (P12).
func (c Case) judgeHeaderRoutes(next *v1alpha1.GuardStatus, standing compare.Standing) (check.Result, wait.Followup) {
	next.Verdict, next.Message = v1alpha1.GuardWatching, "watching the errors of the header routes"
	switch standing {
	case compare.Suspect:
		next.Message = "the header routes may have more errors than stable"
		next.Stage.WaitingSince = cmp.Or(next.Stage.WaitingSince, ptr.To(c.Clock.Whole()))
		if timer := c.Clock.Timer(next.Stage.WaitingSince.Time, c.patience()); !timer.Over {
			return check.Running, timer.Followup
		}
		next.Message += fmt.Sprintf(", but %s brought no proof", c.patience())
		return check.Passed, wait.Followup{}
	case compare.Blind:
		// A restarted controller has yet to read a Skipper. A suspicion keeps its hold, and its time.
		if next.Message = "waiting for Skipper's metrics"; next.Stage.WaitingSince != nil {
			return check.Running, wait.Followup{}
		}
	case compare.NoWorse:
		next.Verdict, next.Message = v1alpha1.GuardPassing, "no sign that the header routes have more errors than stable"
	}
	next.Stage.WaitingSince = nil
	return check.Passed, wait.Followup{}
}
