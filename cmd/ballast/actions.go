package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
)

func registerActions(app *kingpin.Application, g *globals) {
	onRelease, onSpec := []option{ownRelease, withReason, awaited}, []option{withReason}
	promote := app.Command("promote", "Pass the pause at which a release stands.")
	full := promote.Flag("full", "Skip all remaining steps and analysis.").Bool()
	g.onRollout(promote, func(t target) error {
		if *full {
			return g.report(t.PromoteFull(g.ctx, t.namespace, t.name))
		}
		return g.report(t.Promote(g.ctx, t.namespace, t.name))
	}, onRelease...)

	for _, verb := range []struct {
		name, help string
		options    []option
		act        func(c *command.Cluster, ctx context.Context, namespace, name string) (string, error)
	}{
		{"abort", "Return all requests to the stable revision.", onRelease, (*command.Cluster).Abort},
		{"retry", "Start an aborted release again.", onRelease, (*command.Cluster).Retry},
		{"pass-freeze", "Let one release through the Freezes that hold it. It needs --reason.", onRelease, (*command.Cluster).PassFreeze},
		{"restart", "Replace all pods.", onSpec, (*command.Cluster).Restart},
		{"pause", "Hold a release where it is, and keep a new one from starting.", onSpec, (*command.Cluster).Pause},
	} {
		g.onRollout(app.Command(verb.name, verb.help), func(t target) error {
			return g.report(verb.act(t.Cluster, g.ctx, t.namespace, t.name))
		}, verb.options...)
	}

	g.onRollout(app.Command("resume", "Take back a pause."), func(t target) error {
		return g.reportEdit(t)(t.Resume(g.ctx, t.namespace, t.name))
	}, withReason)

	rollback := app.Command("rollback", "Return all requests to the previous stable revision at once, without changing the spec.")
	to := revisionFlag(rollback, "to-revision", "Its number, hash or version. The default is the one that was stable before the latest release.")
	g.onRollout(rollback, func(t target) error {
		return g.report(t.Rollback(g.ctx, t.namespace, t.name, *to))
	}, withReason, awaited)

	undo := app.Command("undo", "Release an earlier revision's template again.")
	revision := revisionFlag(undo, "to-revision", "Its number, hash or version. The default is the one that served before the latest.")
	g.onRollout(undo, func(t target) error {
		return g.reportEdit(t)(t.Undo(g.ctx, t.namespace, t.name, *revision))
	}, withReason)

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
		return g.reportEdit(t)(t.SetImage(g.ctx, t.namespace, t.name, images))
	}, withReason)
	setImage.Arg("container=image", "A container's name, or * for all, and its image.").Required().StringsVar(&pairs)
}

// report prints what a command did.
func (g *globals) report(result string, err error) error {
	if err != nil {
		return err
	}
	return g.say(result)
}

// reportEdit is report for an edit that should move the release. It warns if that has to wait.
func (g *globals) reportEdit(t target) func(result string, err error) error {
	return func(result string, err error) error {
		if err := g.report(result, err); err != nil {
			return err
		}
		if obstacle := t.Obstacle(g.ctx, t.namespace, t.name); obstacle != "" {
			g.warn("warning: %s", obstacle)
		}
		return nil
	}
}
