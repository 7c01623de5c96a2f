package compat

import (
	"context"
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// patience bounds every wait. It is generous because test machines are busy.
const patience = 2 * time.Minute

// cluster is a sandbox in which either version can be installed and run. Each Rollout is named shop.
type cluster struct {
	*testing.T
	*sandbox.Sandbox
	ballast *client.Client
}

func startCluster(t *testing.T, options sandbox.Options) cluster {
	s := sandbox.StartForTest(t, options)
	ballast, err := client.New(s.Config)
	must(t, err)
	return cluster{t, s, ballast}
}

// command runs a version's program as the administrator.
func (c cluster) command(v version, args ...string) string {
	c.Helper()
	return v.run(c.T, append(args, "--kubeconfig="+c.Kubeconfig)...)
}

// startController runs a version's controller with the installed rights, and returns the URL of its metrics listener.
func (c cluster) startController(v version, flags ...string) (*sandbox.Process, string) {
	c.Helper()
	kubeconfig, err := c.ServiceAccountKubeconfig(c.Context(), "ballast-system", "ballast")
	must(c.T, err)
	address, err := c.FreeAddress()
	must(c.T, err)
	process, err := c.Sandbox.Run(sandbox.Command{Path: v.program,
		Args: append([]string{"controller", "--kubeconfig=" + kubeconfig, "--metrics-address=" + address, "--no-leader-elect"}, flags...)})
	must(c.T, err)
	must(c.T, process.WaitHTTP(c.Context(), "http://"+address+"/readyz"))
	return process, "http://" + address
}

func (c cluster) eventually(check func() error) {
	c.Helper()
	must(c.T, sandbox.Eventually(c.Context(), patience, func(context.Context) error { return check() }))
}

// waitFor returns the first status that describes the current spec and passes the test.
func (c cluster) waitFor(namespace, what string, test func(v1alpha1.RolloutStatus) bool) (status v1alpha1.RolloutStatus) {
	c.Helper()
	c.eventually(func() error {
		rollout, err := c.ballast.Rollouts(namespace).Get(c.Context(), "shop", metav1.GetOptions{})
		if err != nil {
			return err
		}
		if status = rollout.Status; status.ObservedGeneration != rollout.Generation || !test(status) {
			return fmt.Errorf("%s: want %s at generation %d, but generation %d is %s: %s",
				namespace, what, rollout.Generation, status.ObservedGeneration, standing(status), status.Message)
		}
		return nil
	})
	return status
}

// standing says where a release is, without what changes by itself.
func standing(s v1alpha1.RolloutStatus) string {
	weights := map[string]float64{}
	for _, revision := range s.Traffic {
		if revision.Weight > 0 {
			weights[revision.Version] = revision.Weight
		}
	}
	return fmt.Sprintf("%s at step %d from %s to %s with %v", s.Phase, ptr.Deref(s.CurrentStepIndex, -1), s.StableRS, s.CurrentPodHash, weights)
}

func isHealthy(s v1alpha1.RolloutStatus) bool { return s.Phase == v1alpha1.Healthy }
func isPaused(s v1alpha1.RolloutStatus) bool  { return s.Phase == v1alpha1.Paused }
