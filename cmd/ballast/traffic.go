package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func registerTraffic(app *kingpin.Application, g *globals) {
	cmd := app.Command("traffic", "Show the weights, or set one by hand and rescale the others in proportion.")
	handBack := cmd.Flag("hand-back", "Let the steps set the weights again.").Bool()
	format := outputFlag(cmd)
	var revision, weight string
	g.onRollout(cmd, func(t target) error {
		switch {
		case *handBack && revision != "":
			return errors.New("give either a revision and its weight, or --hand-back")
		case *format != "" && (*handBack || revision != ""):
			return errors.New("-o is for showing the weights: leave it out to change them")
		case *handBack:
			return g.reportEdit(t)(t.HandBack(g.ctx, t.namespace, t.name))
		case revision != "":
			percent, err := strconv.ParseFloat(strings.TrimSuffix(weight, "%"), 64)
			if err != nil {
				return fmt.Errorf("weight %q: give a percentage after the revision, such as 20 or 0.5", weight)
			}
			return g.reportEdit(t)(t.SetWeight(g.ctx, t.namespace, t.name, revision, percent))
		}
		r, err := t.get(g.ctx)
		if err != nil {
			return err
		}
		return g.show(*format, append([]v1alpha1.RevisionTraffic{}, r.Status.Traffic...), cmp.Or(g.screen().Traffic(r), "no revisions yet\n"))
	}, withReason)
	cmd.Arg("revision", "A revision's number, hash or version, or stable or latest.").HintOptions("stable", "latest").StringVar(&revision)
	cmd.Arg("weight", "Its percentage of requests, in steps of 0.01.").StringVar(&weight)
}
