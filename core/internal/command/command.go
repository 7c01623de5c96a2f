// Package command is the last phase of a decision. It takes up the command that waits in status, or refuses it.
//
// Taking one up only sets the fields that a person could have patched, and the next decision acts on those. So a command
// that its sender withdraws has done nothing, whenever the controller stops, and one that is stored as taken is never lost.
package command

import (
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/report"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const logLength = 20

// Answer returns a report with the answer to its status's command, and with the verbs that have edited the spec.
func Answer(o *observe.Observed, r report.Report) report.Report {
	for _, edit := range o.Senders.NewEdits() {
		edit.Time = ptr.To(o.Now.Micro())
		r = logged(r, edit)
		r.Events = append(r.Events, event.Normal("RolloutSteered", "Saw the command %s (%s)", edit.Verb, edit.Origin()))
	}
	if r.Status.Command == nil {
		return r
	}
	return answer(r, o.Now.Micro(), func(status *v1alpha1.RolloutStatus, c *v1alpha1.Command) error { return take(o, status, c) })
}

// Refuse returns the report on a Rollout that is being deleted, with its command refused.
func Refuse(d *observe.Deletion, r report.Report) report.Report {
	if r.Status.Command == nil {
		return r
	}
	return answer(r, d.Now.Micro(), func(*v1alpha1.RolloutStatus, *v1alpha1.Command) error { return errors.New("it is being deleted") })
}

func answer(r report.Report, now metav1.MicroTime, take func(*v1alpha1.RolloutStatus, *v1alpha1.Command) error) report.Report {
	c := *r.Status.Command
	if r.Status.Command = nil; c.Time != nil { // this decision has acted on it
		return logged(r, c)
	}
	c.Time, c.Refusal = &now, ""
	if err := take(&r.Status, &c); err != nil {
		c.Refusal = wait.Shorten(err.Error(), 2*v1alpha1.MaxReasonLength)
		r.Events = append(r.Events, event.Warning("CommandRefused", "Refused the command %s: %s (%s)", c.Verb, c.Refusal, c.Origin()))
		return logged(r, c)
	}
	r.Status.Command = &c
	return r
}

func logged(r report.Report, c v1alpha1.Command) report.Report {
	c.Expires = nil
	r.Status.Commands = report.Append(r.Status.Commands, c, logLength)
	return r
}

// take changes nothing if it fails.
func take(o *observe.Observed, status *v1alpha1.RolloutStatus, c *v1alpha1.Command) error {
	switch {
	case o.Latest == nil:
		return errors.New(status.Message)
	case c.Expires != nil && o.Now.After(c.Expires.Time):
		return errors.New("it has expired: the controller was not running, or its clock is wrong")
	case !status.IsAt(c.Position):
		return errors.New("the release has moved on meanwhile; look at it again")
	case c.Verb == v1alpha1.VerbRollback:
		return rollBack(o, status, c)
	case c.Verb == v1alpha1.VerbPassFreeze:
		return passFreeze(o, status, c)
	case c.Verb == v1alpha1.VerbAbort && status.StableRS == status.CurrentPodHash && status.OtherByHand() != "":
		status.RolledBackFrom, status.Origin = status.OtherByHand(), c.Origin()
		return nil
	case status.StableRS == "" || status.StableRS == status.CurrentPodHash:
		return errors.New("no release is under way")
	}
	switch c.Verb {
	case v1alpha1.VerbAbort:
		status.Abort = true
		return nil
	case v1alpha1.VerbRetry:
		return retry(o, status)
	case v1alpha1.VerbPromote, v1alpha1.VerbPromoteFull:
		return promote(o, status, c.Verb == v1alpha1.VerbPromoteFull)
	}
	return errors.New("there is no such verb: use promote, promote-full, abort, retry, rollback or pass-freeze")
}

// held returns a hold behind which a command would lie in wait. spec.paused is none, as the verbs lift it or say so.
func held(o *observe.Observed, skipsChecks bool) error {
	for _, hold := range o.Holds {
		if hold != observe.PausedByHand && (!hold.ForChecks || !skipsChecks) {
			return errors.New(hold.Message)
		}
	}
	return nil
}

func promote(o *observe.Observed, status *v1alpha1.RolloutStatus, full bool) error {
	switch {
	case status.Abort:
		return errors.New("the release is aborted; retry it first")
	case status.ManualTraffic:
		return errors.New("spec.traffic sets the weights; hand them back first")
	case o.Spec.Paused && !o.Applies(o.Latest):
		return errors.New("spec.paused holds another template back, which would replace this release: resume, or take that template back")
	case !full && len(status.PauseConditions) == 0:
		return errors.New("the release is not paused")
	case full && o.Lead != nil:
		return fmt.Errorf("it cannot get ahead of its leader: %s; finish that release first, or remove spec.follows", o.Lead.Message)
	}
	if err := held(o, full); err != nil {
		return err
	}
	if full {
		status.PromoteFull = true
	} else {
		status.PauseConditions = nil
	}
	return nil
}

func retry(o *observe.Observed, status *v1alpha1.RolloutStatus) error {
	switch {
	case !status.Abort || !o.Stored.Abort:
		return errors.New("the release is not aborted")
	case o.Displacer() != nil:
		return errors.New("the rollback has yet to move all requests")
	case o.Lead != nil && o.Lead.Aborted:
		return fmt.Errorf("its leader %s; retry that first", o.Lead.Message)
	}
	err := held(o, false)
	status.Abort = err != nil
	return err
}

func passFreeze(o *observe.Observed, status *v1alpha1.RolloutStatus, c *v1alpha1.Command) error {
	switch holding := o.Freeze.Holding; {
	case holding == nil:
		return errors.New("no Freeze holds a release of it")
	case strings.TrimSpace(c.Reason) == "":
		return errors.New("passing a Freeze needs a reason")
	case c.To != "" && c.To != holding.Template:
		return errors.New("another template has been applied meanwhile; look at it again")
	}
	status.FreezePass = &v1alpha1.FreezePass{Template: o.Freeze.Holding.Template, Freezes: o.Freeze.Active, Origin: c.Origin()}
	return nil
}

// rollBack asks for nothing but a revision that has been stable (P11).
func rollBack(o *observe.Observed, status *v1alpha1.RolloutStatus, c *v1alpha1.Command) error {
	if c.To == "" {
		if c.To = status.WayBack(o.Revisions.ByHash(status.PreviousStableRS) != nil); c.To == "" {
			return errors.New("there is no previous stable revision")
		}
	}
	to := o.Revisions.ByHash(c.To)
	switch {
	case to == nil || to.Temporary() || (to.ReplicaSet == nil && to != o.Stable && !to.TakenOver()):
		return fmt.Errorf("there is no revision %q", c.To)
	case c.To == status.StableRS && (status.RolledBackFrom != "" || (c.To == status.CurrentPodHash && status.OtherByHand() == "")):
		return fmt.Errorf("%s is stable already", to.Name)
	case c.To != status.StableRS && (status.StableRS == "" || !to.Standing().HasBeenStable()):
		return fmt.Errorf("%s has never been stable; apply its template to release it", to.Name)
	case to.TakenOver() && to != o.Stable && to.Service != nil && to.Ready == 0:
		return errors.New("the pods that it took over from are gone")
	case to.Source() == nil && !to.TakenOver():
		return fmt.Errorf("the annotation %s of %s is damaged; apply its template instead", v1alpha1.SourceAnnotation, to.Name)
	}
	switch {
	case c.To == status.CurrentPodHash && c.To == status.StableRS:
		status.RolledBackFrom = status.OtherByHand()
	case c.To == status.StableRS:
		status.RolledBackFrom = status.CurrentPodHash
	default:
		// The revision that it leaves is no way back, so a second rollback does not go forward again.
		status.StableRS, status.PreviousStableRS, status.RolledBackFrom = c.To, "", status.StableRS
	}
	status.Origin, status.PromoteFull = c.Origin(), false
	status.Abort, status.AbortedAt, status.AbortMessage = false, nil, ""
	if c.To != status.CurrentPodHash {
		status.Abort, status.AbortedAt, status.AbortMessage = true, ptr.To(o.Now.Whole()), release.ByRequestOf(c.Origin())
	}
	return nil
}
