package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func registerActions(app *kingpin.Application, g *globals) {
	promote := app.Command("promote", "Pass the pause at which a release stands.")
	full := promote.Flag("full", "Skip all remaining steps and analysis.").Bool()
	g.onRollout(promote, func(t target) error {
		if *full {
			return g.report(t.PromoteFull(g.ctx, t.namespace, t.name, ""))
		}
		return g.report(t.Promote(g.ctx, t.namespace, t.name, ""))
	})

	for _, verb := range []struct {
		name, help string
		act        func(c *command.Cluster, ctx context.Context, namespace, name string) (string, error)
	}{
		{"abort", "Return all requests to the stable revision.", (*command.Cluster).Abort},
		{"retry", "Start an aborted release again.", (*command.Cluster).Retry},
		{"pause", "Hold a release where it is, and keep a new one from starting.", (*command.Cluster).Pause},
		{"resume", "Take back a pause.", (*command.Cluster).Resume},
		{"restart", "Replace all pods.", (*command.Cluster).Restart},
	} {
		g.onRollout(app.Command(verb.name, verb.help), func(t target) error {
			return g.report(verb.act(t.Cluster, g.ctx, t.namespace, t.name))
		})
	}

	undo := app.Command("undo", "Release an earlier revision's template again.")
	revision := undo.Flag("to-revision", "Its number, hash or version. The default is the one that served before the latest.").PlaceHolder("REVISION").String()
	g.onRollout(undo, func(t target) error {
		return g.report(t.Undo(g.ctx, t.namespace, t.name, *revision))
	})

	setImage := app.Command("set", "Change a Rollout's template.").Command("image", "Set images, which starts a release.")
	var pairs []string
	g.onRollout(setImage, func(t target) error {
		images := map[string]string{}
		for _, pair := range pairs {
			container, image, _ := strings.Cut(pair, "=")
			if container == "" || image == "" {
				return fmt.Errorf("%q: write CONTAINER=IMAGE, such as app=shop:v2", pair)
			}
			images[container] = image
		}
		return g.report(t.SetImage(g.ctx, t.namespace, t.name, images))
	})
	setImage.Arg("container=image", "A container's name, or * for all, and its image.").Required().StringsVar(&pairs)
}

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
			return g.report(t.HandBack(g.ctx, t.namespace, t.name))
		case revision != "":
			percent, err := strconv.ParseFloat(strings.TrimSuffix(weight, "%"), 64)
			if err != nil {
				return fmt.Errorf("weight %q: give a percentage after the revision, such as 20 or 0.5", weight)
			}
			return g.report(t.SetWeight(g.ctx, t.namespace, t.name, revision, percent))
		}
		r, err := t.get(g.ctx)
		if err != nil {
			return err
		}
		return g.show(*format, append([]v1alpha1.RevisionTraffic{}, r.Status.Traffic...), cmp.Or(g.screen().Traffic(r), "no revisions yet\n"))
	})
	cmd.Arg("revision", "A revision's number, hash or version, or stable or latest.").HintOptions("stable", "latest").StringVar(&revision)
	cmd.Arg("weight", "Its percentage of requests, in steps of 0.01.").StringVar(&weight)
}

// report prints what a command did.
func (g *globals) report(result string, err error) error {
	if err != nil {
		return err
	}
	return g.say(result)
}
