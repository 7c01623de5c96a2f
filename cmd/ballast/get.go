package main

import (
	"context"
	"time"

	"github.com/alecthomas/kingpin/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

const clearTerminal = "\x1b[H\x1b[2J"

func registerGet(app *kingpin.Application, g *globals) {
	cmd := app.Command("get", "Show a Rollout's steps, weights, pods and analysis.")
	watch := cmd.Flag("watch", "Keep showing it as it changes.").Short('w').Bool()
	format := outputFlag(cmd)
	g.onRollout(cmd, func(t target) error {
		if *watch {
			return g.watch(t, *format)
		}
		frame, _, err := g.frame(t, *format)
		if apierrors.IsNotFound(err) && isKindWord(t.name) { // as in kubectl get rollouts
			ctx, cancel := context.WithTimeout(g.ctx, requestTimeout)
			defer cancel()
			return g.list(ctx, false, *format)
		} else if err != nil {
			return err
		}
		return g.print(frame)
	})
}

// frame draws a Rollout. state is the same drawing without the passage of time.
func (g *globals) frame(t target, format string) (frame, state string, err error) {
	r, err := t.get(g.ctx)
	if err != nil {
		return "", "", err
	}
	if format != "" {
		frame, err = encode(format, g.asData(r))
		return frame, frame, err
	}
	pods, err := t.Pods(g.ctx, r)
	live, frozen := g.screen(), g.screen()
	frozen.Now = r.CreationTimestamp.Time
	return live.Rollout(r, pods), frozen.Rollout(r, pods), err
}

// watch redraws a terminal every second. Elsewhere it appends a frame for each change.
func (g *globals) watch(t target, format string) error {
	var shown string
	err := wait.PollUntilContextCancel(g.ctx, time.Second, true, func(context.Context) (bool, error) {
		frame, state, err := g.frame(t, format)
		switch {
		case err != nil && shown != "" && transient(err):
			if shown != err.Error() {
				g.warn("lost the cluster, trying again: %v", err)
			}
			state, err = err.Error(), nil
		case err != nil:
		case format == "" && g.onTerminal():
			err = g.print(clearTerminal + frame)
		case shown == "":
			err = g.print(frame)
		case shown != state:
			err = g.print(separators[format] + frame)
		}
		shown = state
		return false, err
	})
	if g.ctx.Err() != nil {
		return nil // the usual way to end it
	}
	return err
}
