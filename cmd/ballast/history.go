package main

import (
	"cmp"
	"slices"

	"github.com/alecthomas/kingpin/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func registerHistory(app *kingpin.Application, g *globals) {
	type revision struct {
		Revision        int64       `json:"revision"`
		PodTemplateHash string      `json:"podTemplateHash"`
		Version         string      `json:"version,omitempty"`
		ReplicaSet      string      `json:"replicaSet"`
		Created         metav1.Time `json:"created"`
	}
	type history struct {
		Revisions []revision               `json:"revisions"`
		Switches  []v1alpha1.TrafficSwitch `json:"switches"`
	}
	cmd := app.Command("history", "Show a Rollout's revisions and its latest traffic switches.")
	format := outputFlag(cmd)
	g.onRollout(cmd, func(t target) error {
		r, err := t.get(g.ctx)
		if err != nil {
			return err
		}
		revisions, err := t.Revisions(g.ctx, r)
		if err != nil {
			return err
		}
		data := history{[]revision{}, append([]v1alpha1.TrafficSwitch{}, r.Status.History...)}
		for _, rev := range slices.Backward(revisions) {
			data.Revisions = append(data.Revisions, revision{rev.Number, rev.Hash, rev.Version, rev.ReplicaSet.Name, rev.ReplicaSet.CreationTimestamp})
		}
		return g.show(*format, data, cmp.Or(g.screen().History(r, revisions), "no revisions yet\n"))
	})
}
