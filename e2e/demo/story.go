package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	namespace = metav1.NamespaceDefault
	name      = "shop"
	host      = "shop.example.org"
	rate      = 200
	faulty    = "v4"

	frameTime = 250 * time.Millisecond
	// windowFrames is how far back the observed shares look.
	windowFrames = 6
)

//go:embed shop.yaml
var manifest string

// story is the demo's sequence of releases.
type story struct {
	*cluster
	rollouts *client.Rollouts
	screen   *screen
	load     *sandbox.RunningLoad
	// window holds the load's totals at the latest frames.
	window []sandbox.Tally
	last   frame
}

func showReleases(ctx context.Context, c *cluster) error {
	api, err := client.New(c.Config)
	if err != nil {
		return err
	}
	s := &story{cluster: c, rollouts: api.Rollouts(namespace), screen: newScreen(os.Stdout)}
	if err := s.deploy(ctx); err != nil {
		return err
	}
	defer s.load.Stop()
	for _, chapter := range []func(context.Context) error{s.release, s.abort, s.withdraw} {
		if err := chapter(ctx); err != nil {
			return err
		}
	}

	total := s.load.Stop()
	// The pods' own count shows what the client never saw.
	retried := s.Kubelet.Received(namespace)[faulty] - total.ByVersion[faulty]
	s.screen.chapter("Result")
	s.screen.say(fmt.Sprintf("Reads sent, each once:                   %6d", total.Total))
	s.screen.say(fmt.Sprintf("Failed by %s, and answered by stable:    %6d", faulty, retried))
	s.screen.say(fmt.Sprintf("Reads that failed for the client:        %6d", total.Failed))
	if total.Failed != 0 {
		return fmt.Errorf("%d requests failed: %s", total.Failed, total)
	}
	return nil
}

func (s *story) deploy(ctx context.Context) error {
	if err := s.apply(ctx, "v1", "0"); err != nil {
		return err
	}
	err := sandbox.Eventually(ctx, *timeLimit, func(ctx context.Context) error {
		rollout, err := s.rollouts.Get(ctx, name, metav1.GetOptions{})
		if err == nil && rollout.Status.Phase != v1alpha1.Healthy {
			return fmt.Errorf("v1 is not healthy yet: %s", rollout.Status.Message)
		}
		return err
	})
	if err != nil {
		return err
	}
	s.screen.say(fmt.Sprintf("v1 is live. From now on %d requests/s go through Skipper.", rate))
	s.screen.say("desired: what the step asks for. actual: what the route says. observed: who answered lately.")
	load := sandbox.Load{URL: s.skipper.URL, Host: host, Rate: rate, Duration: *timeLimit}
	if s.load, err = load.Start(ctx); err != nil {
		return err
	}
	s.window = []sandbox.Tally{{}}
	return nil
}

func (s *story) release(ctx context.Context) error {
	s.screen.chapter("1. Release v2: 20%, 50%, then all")
	if err := s.apply(ctx, "v2", "0"); err != nil {
		return err
	}
	err := s.watchUntil(ctx, "v2 waits at 50%", func(f frame) bool {
		return f.status.Phase == v1alpha1.Paused && f.share("v2").actual == 50 && f.share("v2").observed > 44
	})
	if err != nil {
		return err
	}
	if err := s.command(ctx, "promote", name); err != nil {
		return err
	}
	return s.watchUntil(ctx, "v2 is stable", func(f frame) bool {
		return f.status.Phase == v1alpha1.Healthy && f.share("v2").observed == 100
	})
}

func (s *story) abort(ctx context.Context) error {
	s.screen.chapter("2. Start v3, and abort it")
	if err := s.apply(ctx, "v3", "0"); err != nil {
		return err
	}
	if err := s.watchUntil(ctx, "v3 serves", func(f frame) bool { return f.share("v3").observed > 16 }); err != nil {
		return err
	}
	if err := s.command(ctx, "abort", name); err != nil {
		return err
	}
	return s.watchUntil(ctx, "v2 has all requests again", backOnStable)
}

func (s *story) withdraw(ctx context.Context) error {
	s.screen.chapter("3. Start " + faulty + ", which fails half of its requests, and leave it to the guard")
	if err := s.apply(ctx, faulty, "0.5"); err != nil {
		return err
	}
	err := s.watchUntil(ctx, "the guard aborts", func(f frame) bool {
		return f.status.Abort && f.status.Guard != nil && f.status.Guard.Verdict == v1alpha1.GuardFailed
	})
	if err != nil {
		return err
	}
	s.screen.say(s.last.status.AbortMessage)
	// Pods that leave are where requests get lost, so the count goes on until the last has left.
	return s.watchUntil(ctx, "only v2's pods are left", func(f frame) bool {
		if !backOnStable(f) {
			return false
		}
		others, err := s.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app.kubernetes.io/version!=v2"})
		return err == nil && len(others.Items) == 0
	})
}

func backOnStable(f frame) bool {
	return f.status.Abort && f.share("v2").actual == 100 && f.share("v2").observed == 100
}

func (s *story) apply(ctx context.Context, version, errorRate string) error {
	rollout := strings.NewReplacer("$VERSION", version, "$ERROR_RATE", errorRate).Replace(manifest)
	_, err := s.rollouts.Patch(ctx, name, types.ApplyPatchType, []byte(rollout), metav1.PatchOptions{FieldManager: "demo", FieldValidation: metav1.FieldValidationStrict})
	return err
}

func (s *story) command(ctx context.Context, args ...string) error {
	s.screen.say("$ ballast " + strings.Join(args, " "))
	return s.ballast(ctx, args...)
}

// watchUntil shows frames until one fulfils the goal.
func (s *story) watchUntil(ctx context.Context, goal string, reached func(frame) bool) error {
	ticker := time.NewTicker(frameTime)
	defer ticker.Stop()
	for {
		<-ticker.C
		rollout, err := s.rollouts.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("waiting until %s (status: %s): %w", goal, s.last.status.Message, err)
		}
		total := s.load.Snapshot()
		s.window = append(slices.Delete(s.window, 0, max(0, len(s.window)-windowFrames)), total)
		s.last = newFrame(rollout.Status, total.Since(s.window[0]), total)
		done := reached(s.last)
		s.screen.show(s.last, done)
		if done {
			return nil
		}
	}
}
