package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/alecthomas/kingpin/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// statusReport is what -o prints.
type statusReport struct {
	Rollout         string   `json:"rollout"`
	Outcome         outcome  `json:"outcome"`
	Message         string   `json:"message,omitempty"`
	Revision        int64    `json:"revision,omitempty"`
	PodTemplateHash string   `json:"podTemplateHash,omitempty"`
	Images          []string `json:"images,omitempty"`
	// Weight is the percentage of requests that the revision has.
	Weight float64 `json:"weight"`
}

// statusWait is one run of the verb.
type statusWait struct {
	target
	judge  releaseJudge
	watch  bool
	format string
	// report is about the last state in which the latest revision was the one waited for.
	report statusReport
}

func registerStatus(app *kingpin.Application, g *globals) {
	cmd := app.Command("status", "Wait until a Rollout's present spec is healthy. Fail if its release is aborted, rolled back, degraded, replaced, or held by spec.traffic.")
	timeout := cmd.Flag("timeout", "Fail after this time. The default is to wait for ever.").Short('t').PlaceHolder("10m").Duration()
	watch := cmd.Flag("watch", "Wait. With --no-watch, fail at once unless it is healthy.").Short('w').Default("true").Bool()
	until := cmd.Flag("until", "With paused, also succeed at the release's next pause step.").Default(string(healthy)).Enum(string(healthy), string(paused))
	format := outputFlag(cmd)
	g.onRollout(cmd, func(t target) error {
		ctx, cancel := context.WithCancel(g.ctx)
		defer cancel()
		if *timeout != 0 {
			// With a deadline, client-go would fail a request just before the context says that time is up.
			defer time.AfterFunc(*timeout, cancel).Stop()
		}
		w := &statusWait{target: t, judge: releaseJudge{until: outcome(*until)}, watch: *watch, format: *format, report: statusReport{Rollout: t.name}}
		err := w.run(ctx, g)
		switch {
		case err != nil && g.ctx.Err() != nil:
			w.report.Outcome, err = unfinished, fmt.Errorf("interrupted before rollout %s was %s", t.name, *until)
		case err != nil && ctx.Err() != nil:
			w.report.Outcome, err = unfinished, fmt.Errorf("rollout %s is not %s after %s; its release goes on unless you abort it", t.name, *until, view.Duration(*timeout))
		}
		if *format == "" || w.report.Outcome == "" {
			return err
		}
		if err != nil {
			w.report.Message = err.Error()
		}
		return errors.Join(err, g.show(*format, w.report, ""))
	}, ownRelease)
}

// run prints each new state on the way: with -o, on standard error.
func (w *statusWait) run(ctx context.Context, g *globals) error {
	var shown string
	return wait.PollUntilContextCancel(ctx, 500*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		line, err := w.look(ctx)
		if err != nil && w.report.Outcome == "" && shown != "" && ctx.Err() == nil && transient(err) {
			// A pipeline should outlast a restart of the API server.
			line, err = "lost the cluster, trying again: "+err.Error(), nil
		}
		switch {
		case err != nil || line == shown:
		case w.format == "":
			shown, err = line, g.say(line)
		default:
			shown = line
			g.warn("%s", line)
		}
		if err == nil && w.report.Outcome == "" && !w.watch {
			w.report.Outcome, err = unfinished, fmt.Errorf("rollout %s is not %s yet", w.name, w.judge.until)
		}
		return w.report.Outcome != "", err
	})
}

// look reads the Rollout once, and sets the report's outcome if the wait is over.
func (w *statusWait) look(ctx context.Context) (line string, err error) {
	r, err := w.get(ctx)
	if err != nil {
		if apierrors.IsNotFound(err) && w.report.PodTemplateHash != "" {
			w.report.Outcome = deleted
		}
		return "", err
	}
	observed, err := w.Observed(ctx, r)
	if err != nil {
		return "", err
	}
	// ReplicaSets are read only where they are needed, so that the right to read Rollouts is enough otherwise.
	if observed && r.DecodeError == "" && (w.revision != "" || w.format != "") {
		release, err := w.Release(ctx, r)
		switch {
		case err != nil:
			return "", err
		case release.Meant:
			w.note(r, release.Revision)
		case !release.Coming:
			w.report.Outcome = replaced
			return "", w.NotMeant(r, release)
		case r.Status.Phase != v1alpha1.Degraded && r.DeletionTimestamp == nil:
			return "Progressing: " + w.NotMeant(r, release).Error(), nil
		}
	}
	line, w.report.Outcome, err = w.judge.judge(r, observed)
	return line, err
}

func (w *statusWait) note(r *v1alpha1.Rollout, revision command.Revision) {
	if revision.ReplicaSet == nil || (w.judge.release != "" && w.judge.release != revision.Hash) {
		return
	}
	w.report = statusReport{
		Rollout: r.Name, Message: r.Status.Message, Revision: revision.Number, PodTemplateHash: revision.Hash, Images: view.Images(&revision.ReplicaSet.Spec.Template),
	}
	for _, live := range r.Status.Traffic {
		if live.PodTemplateHash == revision.Hash {
			w.report.Weight = live.Weight
		}
	}
}

// transient reports whether a request may succeed if it is only repeated.
func transient(err error) bool {
	var network net.Error
	var status apierrors.APIStatus
	return errors.As(err, &network) || apierrors.IsTooManyRequests(err) || errors.As(err, &status) && status.Status().Code >= 500
}
