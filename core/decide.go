// Package core makes every decision about a Rollout. It has no client, clock or logger.
package core

import (
	"time"

	"github.com/ballast-rollouts/ballast/core/compare"
	"github.com/ballast-rollouts/ballast/core/hook"
	"github.com/ballast-rollouts/ballast/core/internal/command"
	"github.com/ballast-rollouts/ballast/core/internal/desired"
	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/progress"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/internal/render"
	"github.com/ballast-rollouts/ballast/core/internal/report"
	"github.com/ballast-rollouts/ballast/core/internal/safety"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/snapshot"
)

// Decide returns what to do about a Rollout at a given time. Each phase is a package, which gets the
// values of the earlier ones and changes none of them.
func Decide(s *snapshot.Snapshot, now time.Time) Decision {
	if s.Rollout.DeletionTimestamp != nil {
		return handBack(observe.Deleted(s, now))
	}
	observed := observe.Rollout(s, now) // what there is, and every hold
	if observed.Rejects != nil {
		return Decision{Moves: &safety.Moves{}, Rejection: observed.Rejects}
	}
	if observed.Latest == nil {
		return Decision{Moves: &safety.Moves{}, Report: command.Answer(observed, report.Invalid(observed))}
	}
	position := release.Resume(observed)                        // where the release stands, after commands and checks
	wanted := desired.For(observed, &position)                  // what it asks for there
	moves := safety.Plan(observed, wanted)                      // how much of that is safe now
	next := progress.Advance(observed, position, wanted, moves) // what has come true, and what is awaited

	return Decision{
		Moves:    moves,
		Writes:   render.Children(observed, moves, &next.Position),
		Report:   command.Answer(observed, report.Of(observed, wanted, moves, next)),
		Hook:     next.Hook,
		Guard:    next.Watch,
		Followup: observed.Followup.And(wanted.Followup, moves.Followup(), next.Followup),
	}
}

func handBack(deletion *observe.Deletion) Decision {
	if deletion.Rejects != nil {
		return Decision{Moves: &safety.Moves{}, Rejection: deletion.Rejects}
	}
	moves := safety.PlanHandBack(deletion)
	reported := command.Refuse(deletion, report.Deleting(deletion, moves))
	return Decision{Moves: moves.Moves, Writes: render.HandBack(deletion, moves), Report: reported, Followup: moves.Followup()}
}

// Decision is what to do about a Rollout now.
//
// It rests on observed state alone. Each write is safe whether or not the others succeed, and
// the status is true without them, so a pass may stop at any point.
type Decision struct {
	// Rejection asks for another decision, on a snapshot that is collected for the last accepted spec. Nothing else is set then.
	Rejection *snapshot.Rejection
	// Moves has the plan for the routers, the evictions, and whether an old route goes.
	Moves *safety.Moves
	render.Writes
	report.Report
	// Hook is a call whose success is being waited for.
	Hook *hook.Call
	// Guard is nil unless Skipper's metrics are to be read.
	Guard *compare.Watch
	wait.Followup
}
