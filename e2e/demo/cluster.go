package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// cluster is a sandbox with a Skipper and Ballast.
type cluster struct {
	*sandbox.Sandbox
	skipper *sandbox.Skipper
	program string
}

func installBallast(ctx context.Context, box *sandbox.Sandbox, program string) (*cluster, error) {
	program, err := filepath.Abs(program)
	if err != nil {
		return nil, err
	}
	c := &cluster{Sandbox: box, program: program}
	if err := c.ballast(ctx, "install", "--crds-only"); err != nil {
		return nil, err
	}
	if c.skipper, err = box.StartSkipper(ctx, sandbox.SkipperOptions{}); err != nil {
		return nil, err
	}
	return c, c.startController(ctx)
}

// ballast runs a command to its end.
func (c *cluster) ballast(ctx context.Context, args ...string) error {
	output, err := exec.CommandContext(ctx, c.program, append(args, "--kubeconfig", c.Kubeconfig)...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("ballast %s: %w: %s", strings.Join(args, " "), err, output)
	}
	return nil
}

// startController lets hooks and analyses call loopback, where all of the sandbox is.
func (c *cluster) startController(ctx context.Context) error {
	address, err := c.FreeAddress()
	if err != nil {
		return err
	}
	process, err := c.Run(sandbox.Command{Path: c.program, Args: []string{
		"controller", "--no-leader-elect", "--allow-loopback", "--skipper-url", c.skipper.SupportURL, "--metrics-address", address, "--kubeconfig", c.Kubeconfig,
	}})
	if err != nil {
		return err
	}
	return process.WaitHTTP(ctx, "http://"+address+"/readyz")
}

const invitation = `
The sandbox is up until Ctrl-C.

  Skipper     %[1]s    (routes and metrics: %[2]s)
  Dashboard   %[3]s/

In another terminal, in this folder:

  export KUBECONFIG=%[4]s PATH=%[5]s:"$PATH"

  kubectl apply -f docs/examples/canary.yaml
  ballast status shop
  ballast set image shop app=shop:v2
  ballast status shop --until paused
  ballast get shop
  for i in $(seq 100); do curl -si -H 'Host: shop.example.org' %[1]s; done | grep ^X-Version | sort | uniq -c
  ballast promote shop        # to 50%%, and once more to 100%%; or: ballast abort shop
`

// invite prepares the cluster for a person, and says how to use it.
func (c *cluster) invite(ctx context.Context) error {
	// Otherwise the garbage collector and the autoscaler overlook Rollouts for up to 30 s.
	if err := c.RestartControllerManager(); err != nil {
		return err
	}
	_, dashboard, err := c.StartDashboard(ctx, c.program, "--kubeconfig", c.Kubeconfig)
	if err != nil {
		return err
	}
	kubectl, err := sandbox.Program("kubectl")
	if err != nil {
		return err
	}
	fmt.Printf(invitation, c.skipper.URL, c.skipper.SupportURL, dashboard,
		shellQuote(c.Kubeconfig), shellQuote(filepath.Dir(c.program)+":"+filepath.Dir(kubectl)))
	return nil
}

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
