package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/alecthomas/kingpin/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// requestTimeout keeps a cluster that does not answer from hanging a verb.
const requestTimeout = 30 * time.Second

// target is the Rollout that a verb names.
type target struct {
	*command.Cluster
	namespace, name string
	// revision is the value of --revision.
	revision string
}

func (t target) get(ctx context.Context) (*v1alpha1.Rollout, error) {
	return t.Get(ctx, t.namespace, t.name)
}

// onRollout gives a verb its first argument, ROLLOUT, and its action.
func (g *globals) onRollout(cmd *kingpin.CmdClause, action func(target) error, options ...option) {
	var settings []func(*target) error
	for _, register := range options {
		settings = append(settings, register(cmd))
	}
	name := cmd.Arg("rollout", "Name of the Rollout.").Required().HintAction(g.rolloutNames).String()
	cmd.Action(func(*kingpin.ParseContext) error {
		config, err := g.restConfig()
		if err != nil {
			return err
		}
		config.Timeout = requestTimeout
		t := target{name: withoutKindPrefix(*name)}
		if t.namespace, err = g.namespaceIn(g.clusterNames()[0]); err != nil {
			return err
		}
		if t.Cluster, err = command.New(config); err != nil {
			return err
		}
		for _, set := range settings {
			if err := set(&t); err != nil {
				return err
			}
		}
		return action(t)
	})
}

// An option is a flag that some verbs have. It returns what the flag's value does to the target.
type option func(*kingpin.CmdClause) func(*target) error

// ownRelease is for a verb that a pipeline can confine to its own release.
func ownRelease(cmd *kingpin.CmdClause) func(*target) error {
	revision := revisionFlag(cmd, "revision", "Fail unless the release is of this revision: a number, hash, version or image.")
	return func(t *target) error {
		t.Cluster, t.revision = t.Only(*revision), *revision
		return nil
	}
}

// revisionFlag refuses an empty value. That is a script's variable which is not set, and would mean another revision than it should.
func revisionFlag(cmd *kingpin.CmdClause, name, help string) *string {
	revision := new(string)
	cmd.Flag(name, help).PlaceHolder("REVISION").PreAction(func(*kingpin.ParseContext) error {
		if *revision == "" {
			return fmt.Errorf("--%s is empty: name a revision, or leave the flag out", name)
		}
		return nil
	}).StringVar(revision)
	return revision
}

// withReason is for every verb that steers.
func withReason(cmd *kingpin.CmdClause) func(*target) error {
	reason := cmd.Flag("reason", "Why, for the events and the history. Your name is kept with it.").PlaceHolder("TEXT").String()
	return func(t *target) error {
		t.Cluster = t.Because(*reason)
		return nil
	}
}

// awaited is for a verb that the controller carries out.
func awaited(cmd *kingpin.CmdClause) func(*target) error {
	timeout := cmd.Flag("timeout", "Withdraw the command, and fail, if the controller has not acted in this time.").Short('t').Default(command.DefaultTimeout.String()).Duration()
	return func(t *target) error {
		if *timeout <= 0 {
			return errors.New("--timeout: give a time above 0, such as 1m")
		}
		t.Cluster = t.Within(*timeout)
		return nil
	}
}

// rolloutNames is for the shell's completion, which has no place for an error.
func (g *globals) rolloutNames() []string {
	ctx, cancel := context.WithTimeout(g.ctx, 2*time.Second)
	defer cancel()
	rollouts, _ := g.listIn(ctx, g.clusterNames()[0], false)
	var names []string
	for _, r := range rollouts {
		names = append(names, r.Name)
	}
	return names
}

func (g *globals) listIn(ctx context.Context, cluster string, allNamespaces bool) ([]v1alpha1.Rollout, error) {
	client, err := g.clusters().Client(cluster)
	if err != nil {
		return nil, err
	}
	namespace := metav1.NamespaceAll
	if !allNamespaces {
		if namespace, err = g.namespaceIn(cluster); err != nil {
			return nil, err
		}
	}
	list, err := client.Rollouts(namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}
