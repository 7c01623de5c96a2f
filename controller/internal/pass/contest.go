package pass

import (
	"errors"
	"slices"

	"github.com/ballast-rollouts/ballast/controller/internal/contest"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// errHeld is for a creation or deletion that must wait, since a router's next write may depend on it.
// A patch that must wait has no error: it counts as made and undone again, which the next decision sees.
var errHeld = errors.New("something keeps undoing this write")

// onlyHeld reports whether nothing has failed.
func onlyHeld(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !onlyHeld(err) })
	}
	return errors.Is(err, errHeld)
}

// writeOf returns what a change does. updated is nil for a deletion.
func writeOf(change k8s.Change, updated k8s.Object) (contest.Write, error) {
	switch kind := change.Kind.Name + " "; {
	case change.Existing == nil:
		return contest.Creation(kind+updated.GetName(), updated)
	case updated == nil:
		return contest.Deletion(kind + change.Existing.GetName()), nil
	default:
		return contest.Update(kind+updated.GetName(), "", change.Existing, updated)
	}
}

// explainContest adds a caution, and no failure: what a contest keeps from the release shows as a wait of its own.
func (m *Memory) explainContest(s *snapshot.Snapshot) {
	problem := m.writes.Problem()
	if problem != "" && s.Route.Caution != "" {
		problem += "; "
	}
	s.Route.Caution = problem + s.Route.Caution
}
