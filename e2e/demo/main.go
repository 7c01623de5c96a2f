// Command demo shows three releases under load on the sandbox, or with --stay leaves the sandbox to the user.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// The default leaves time to clean up within 90 seconds.
var timeLimit = kingpin.Flag("time-limit", "When to give up showing releases.").Default("85s").Duration()

func main() {
	stay := kingpin.Flag("stay", "Keep an empty sandbox up until Ctrl-C, instead of showing releases.").Bool()
	ballast := kingpin.Flag("ballast", "The ballast program, which `make build` builds.").Default("bin/ballast").ExistingFile()
	kingpin.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, *ballast, *stay)
	if err != nil && ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	stop()
	kingpin.FatalIfError(err, "")
}

func run(interrupted context.Context, ballast string, stay bool) (err error) {
	ctx := interrupted
	if !stay { // a person can stop a slow start, and each wait of the sandbox has a limit of its own
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, *timeLimit)
		defer cancel()
	}

	fmt.Println("Starting etcd, Kubernetes, Skipper and Ballast on loopback. Pods are stand-ins: no container runs.")
	box, err := sandbox.Start(ctx, sandbox.Options{})
	if err != nil {
		return err
	}
	defer func() {
		switch {
		case err == nil || interrupted.Err() != nil:
		case ctx.Err() != nil:
			err = fmt.Errorf("out of time after %s, so on a busy machine raise --time-limit: %w", *timeLimit, err)
		default:
			fmt.Fprintln(os.Stderr, box.LogTails())
		}
		err = errors.Join(err, box.Close())
	}()

	cluster, err := installBallast(ctx, box, ballast)
	if err != nil {
		return err
	}
	if !stay {
		return showReleases(ctx, cluster)
	}
	if err := cluster.invite(ctx); err != nil {
		return err
	}
	<-interrupted.Done()
	fmt.Println("\nStopping the sandbox.")
	return nil
}
