package model

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var decisionsDir = flag.String("decisions", "", "a folder for each history's decisions as JSON, to compare two versions of core with diff")

// recordDecisions writes a line for every decision of a history, until stop is called.
func (s *simulation) recordDecisions(seed uint64) (stop func()) {
	if err := os.MkdirAll(*decisionsDir, 0o755); err != nil {
		panic(err)
	}
	file, err := os.Create(filepath.Join(*decisionsDir, fmt.Sprint(seed, ".jsonl")))
	if err != nil {
		panic(err)
	}
	out := bufio.NewWriter(file)
	s.trace = func(seen *snapshot.Snapshot, decision *core.Decision) {
		s.noteDecision(seen, decision)
		if err := json.NewEncoder(out).Encode(s.canonical(decision)); err != nil {
			panic(err)
		}
	}
	return func() {
		if err := out.Flush(); err != nil {
			panic(err)
		}
		_ = file.Close()
	}
}

type recordedDecision struct {
	At time.Time
	*core.Decision
	Plan              *traffic.Plan
	Cause             string
	RemovesOldRoute   bool
	Evictions         []*corev1.Pod
	Services, Changes []recordedChange
}

// recordedChange has no Object if it deletes.
type recordedChange struct {
	Kind, Name string
	Object     k8s.Object
}

func (s *simulation) canonical(decision *core.Decision) recordedDecision {
	resolve := func(changes []k8s.Change) (resolved []recordedChange) {
		for _, change := range changes {
			updated, differs, err := k8s.Resolve(names.Owner(s.Rollout()), change)
			switch {
			case err != nil:
				panic(err)
			case differs && updated == nil:
				resolved = append(resolved, recordedChange{Kind: change.Kind.Name, Name: change.Existing.GetName()})
			case differs:
				resolved = append(resolved, recordedChange{change.Kind.Name, updated.GetName(), updated})
			}
		}
		return resolved
	}
	moves := decision.Moves
	return recordedDecision{s.Now, decision, moves.Plan(), moves.Cause(), moves.RemovesOldRoute(), moves.Evictions(), resolve(decision.Services), resolve(decision.Changes)}
}
