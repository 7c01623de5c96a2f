package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
)

func registerActions(app *kingpin.Application, g *globals) {
	promote := app.Command("promote", "Pass the pause at which a release stands.")
	full := promote.Flag("full", "Skip all remaining steps and analysis.").Bool()
	g.onRelease(promote, func(t target) error {
		if *full {
			return g.report(t.PromoteFull(g.ctx, t.namespace, t.name, ""))
		}
		return g.report(t.Promote(g.ctx, t.namespace, t.name, ""))
	})

	for _, verb := range []struct {
		name, help string
		on         func(*kingpin.CmdClause, func(target) error)
		act        func(c *command.Cluster, ctx context.Context, namespace, name string) (string, error)
	}{
		{"abort", "Return all requests to the stable revision.", g.onRelease, (*command.Cluster).Abort},
		{"retry", "Start an aborted release again.", g.onRelease, (*command.Cluster).Retry},
		{"pause", "Hold a release where it is, and keep a new one from starting.", g.onRollout, (*command.Cluster).Pause},
		{"resume", "Take back a pause.", g.onRollout, (*command.Cluster).Resume},
		{"restart", "Replace all pods.", g.onRollout, (*command.Cluster).Restart},
	} {
		verb.on(app.Command(verb.name, verb.help), func(t target) error {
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

// report prints what a command did.
func (g *globals) report(result string, err error) error {
	if err != nil {
		return err
	}
	return g.say(result)
}
