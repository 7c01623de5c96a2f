package main

import (
	"cmp"
	"slices"

	"github.com/alecthomas/kingpin/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func registerHistory(app *kingpin.Application, g *globals) {
	cmd := app.Command("history", "Show a Rollout's releases, switches and revisions, with who and why.")
	diff := cmd.Flag("diff", "Show what differs between two revisions instead.").Bool()
	format := outputFlag(cmd)
	var from, to string
	g.onRollout(cmd, func(t target) error {
		r, err := t.get(g.ctx)
		if err != nil {
			return err
		}
		revisions, err := t.Revisions(g.ctx, r)
		if err != nil {
			return err
		}
		if !*diff && from == "" {
			return g.show(*format, newHistoryData(r, revisions), cmp.Or(g.screen().History(r, revisions), "no revisions yet\n"))
		}
		d, err := command.Compare(r, revisions, from, to)
		if err != nil {
			return err
		}
		data := differenceData{From: newRevisionData(r, d.From), To: newRevisionData(r, d.To), Diff: d.Unified}
		if d.FieldsKnown {
			data.ChangedFields = append([]string{}, d.Fields...)
		}
		return g.show(*format, data, g.screen().Difference(d))
	})
	cmd.Arg("from", "For --diff, a number, hash or version. The default is stable, or without a release the previous stable revision.").HintOptions("stable", "latest").StringVar(&from)
	cmd.Arg("to", "The revision to compare it with. The default is the latest.").HintOptions("stable", "latest").StringVar(&to)
}

// historyData is what -o prints. Its lists have the oldest entry first, and are never null.
type historyData struct {
	Revisions      []revisionData           `json:"revisions"`
	Switches       []v1alpha1.TrafficSwitch `json:"switches"`
	Releases       []v1alpha1.Release       `json:"releases"`
	Commands       []v1alpha1.Command       `json:"commands"`
	PendingCommand *v1alpha1.Command        `json:"pendingCommand,omitempty"`
}

type revisionData struct {
	Revision        int64       `json:"revision"`
	PodTemplateHash string      `json:"podTemplateHash"`
	Version         string      `json:"version,omitempty"`
	ReplicaSet      string      `json:"replicaSet"`
	Created         metav1.Time `json:"created"`
	Images          []string    `json:"images"`
	Stable          bool        `json:"stable"`
	HasBeenStable   bool        `json:"hasBeenStable"`
	Failed          bool        `json:"failed"`
}

type differenceData struct {
	From revisionData `json:"from"`
	To   revisionData `json:"to"`
	Diff string       `json:"diff"`
	// ChangedFields is absent if they are not known.
	ChangedFields []string `json:"changedFields,omitzero"`
}

func newHistoryData(r *v1alpha1.Rollout, revisions []command.Revision) historyData {
	data := historyData{
		Revisions:      []revisionData{},
		Switches:       append([]v1alpha1.TrafficSwitch{}, r.Status.History...),
		Releases:       append([]v1alpha1.Release{}, r.Status.Releases...),
		Commands:       append([]v1alpha1.Command{}, r.Status.Commands...),
		PendingCommand: r.Status.Command,
	}
	for _, rev := range slices.Backward(revisions) {
		data.Revisions = append(data.Revisions, newRevisionData(r, rev))
	}
	return data
}

func newRevisionData(r *v1alpha1.Rollout, rev command.Revision) revisionData {
	return revisionData{
		Revision: rev.Number, PodTemplateHash: rev.Hash, Version: rev.Version, ReplicaSet: rev.ReplicaSet.Name, Created: rev.ReplicaSet.CreationTimestamp,
		Images: view.Images(&rev.ReplicaSet.Spec.Template), Stable: rev.Hash == r.Status.StableRS,
		HasBeenStable: rev.Standing().HasBeenStable(), Failed: rev.Standing().Failed(),
	}
}
