package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// outcome is the word for how a wait has ended. It is empty while that goes on.
type outcome string

const (
	healthy    outcome = "healthy"
	paused     outcome = "paused"
	aborted    outcome = "aborted"
	rolledBack outcome = "rolledBack"
	// held is a release that waits for an edit of spec.traffic.
	held     outcome = "held"
	degraded outcome = "degraded"
	replaced outcome = "replaced"
	deleted  outcome = "deleted"
	// unfinished is a release that goes on after the timeout, an interrupt or --no-watch.
	unfinished outcome = "unfinished"
)

// releaseJudge decides, from successive states of a Rollout, whether the release that it first saw has succeeded.
type releaseJudge struct {
	until   outcome
	release string // hash of its revision
	// frozen is the last status in which a Freeze kept its template out.
	frozen *v1alpha1.RolloutStatus
}

// templateReplaced reports whether the template that a Freeze kept out has given way to another, which may be one from before it.
func (j *releaseJudge) templateReplaced(status *v1alpha1.RolloutStatus) bool {
	switch was := j.frozen; {
	case was == nil:
		return false
	case status.Phase == v1alpha1.Healthy:
		return status.CurrentPodHash == was.CurrentPodHash || status.CurrentPodHash == was.StableRS
	default:
		return status.Phase == v1alpha1.Paused && status.Freeze != nil && status.Freeze.Template != was.Freeze.Template
	}
}

func (j *releaseJudge) judge(r *v1alpha1.Rollout, observed bool) (line string, end outcome, err error) {
	status := r.Status
	switch {
	case r.DeletionTimestamp != nil:
		return "", deleted, fmt.Errorf("rollout %s is being deleted", r.Name)
	case r.DecodeError != "":
		return "", degraded, fmt.Errorf("rollout %s cannot be read: %s", r.Name, r.DecodeError)
	case !observed:
		return "Progressing: waiting for the controller to see the new spec", "", nil
	case j.release != "" && j.release != status.CurrentPodHash:
		return "", replaced, fmt.Errorf("the release of revision %s was replaced by that of %s before it ended", j.release, status.CurrentPodHash)
	case status.Command != nil:
		return "Progressing: waiting for the controller to act on the command " + string(status.Command.Verb), "", nil
	case j.templateReplaced(&status):
		return "", replaced, fmt.Errorf("the template of rollout %s was replaced while a Freeze held it", r.Name)
	case j.release == "" && status.Freeze != nil && status.Freeze.TemplateWaits && status.Phase == v1alpha1.Paused:
		j.frozen = &status
		return "Paused: " + status.Message, "", nil // the rest of status is about the release before
	case status.Abort && status.RolledBackFrom != "":
		return "", rolledBack, fmt.Errorf("rollout %s was rolled back %s", r.Name, status.AbortMessage)
	case status.Abort:
		return "", aborted, errors.New(strings.TrimSuffix(fmt.Sprintf("rollout %s was aborted: %s", r.Name, status.AbortMessage), ": "))
	case status.AbortedAt != nil:
		return "Progressing: waiting for the controller to see the retry", "", nil
	case status.Phase == v1alpha1.Degraded:
		return "", degraded, fmt.Errorf("rollout %s is degraded: %s", r.Name, status.Message)
	case heldByTraffic(r):
		return "", held, fmt.Errorf("rollout %s is held: %s", r.Name, status.Message)
	case status.Phase == v1alpha1.Healthy && restartImminent(r):
		return "Progressing: waiting for the restart to begin", "", nil
	case status.Phase == v1alpha1.Healthy:
		end = healthy
	case j.until == paused && atPauseStep(r):
		end = paused
	}
	// While spec.paused holds a new template back, the release to wait for has yet to start.
	if status.CurrentPodHash != status.StableRS && !r.Spec.Paused {
		j.release = status.CurrentPodHash
	}
	return strings.TrimSuffix(string(status.Phase)+": "+status.Message, ": "), end, nil
}

func heldByTraffic(r *v1alpha1.Rollout) bool {
	condition := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionPaused)
	return condition != nil && condition.Reason == v1alpha1.ReasonHeldByTraffic
}

// atPauseStep is false for a pause by hand, by a Freeze or for want of data, and while the revision lacks its weight: a pipeline would promote what it has not tested.
func atPauseStep(r *v1alpha1.Rollout) bool {
	status := r.Status
	return status.Phase == v1alpha1.Paused && !r.Spec.Paused && status.Freeze == nil && !status.ManualTraffic && status.WithoutWeightSince == nil &&
		len(status.PauseConditions) > 0 && (status.PauseReason == v1alpha1.CanaryPauseStep || status.PauseReason == v1alpha1.BlueGreenPause)
}

// restartImminent covers the moment that the controller lets pass first, and clocks that differ.
// A restart that is scheduled for later is not waited for.
func restartImminent(r *v1alpha1.Rollout) bool {
	at := r.Spec.RestartAt
	return at != nil && !at.Equal(r.Status.RestartedAt) && time.Until(at.Time) < time.Minute
}
