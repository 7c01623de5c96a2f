// Package e2e tests the ballast program on a real control plane, through real Skippers.
//
// A test starts with newEnv, which gives it a namespace on the shared cluster, and env.rollout.
// The files harness_*_test.go hold all that tests share.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/restmapper"

	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/controller/manifests"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	// patience bounds every wait. It is generous because test machines are busy.
	patience = 2 * time.Minute
	// quickPoll is how often a Skipper reads the cluster, unless a test is about its lag.
	quickPoll = time.Second
)

var (
	// ballastProgram is the path of the program under test.
	ballastProgram string
	shared         *cluster
	// sharedMetrics feeds the shared cluster's autoscalers.
	sharedMetrics *sandbox.MetricsAPI
	// configurationFlags allow every kind of configurationResources. The shared cluster grants the rights.
	configurationFlags = []string{"--enable-configmap-support", "--enable-secret-support", "--enable-pcs-support"}
)

func TestMain(m *testing.M) {
	if err := runTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runTests(m *testing.M) (err error) {
	// In a place that lasts, it is linked again only when it has changed.
	if ballastProgram, err = filepath.Abs("../bin/e2e/ballast"); err != nil {
		return err
	}
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", ballastProgram, "../cmd/ballast")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building ballast: %w\n%s", err, output)
	}

	ctx := context.Background()
	options, err := withBallastCRDs(sandbox.Options{CRDs: []string{credentialSetCRD}, Endpoints: true})
	if err != nil {
		return err
	}
	s, err := sandbox.Start(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	if sharedMetrics, err = s.StartMetricsAPI(ctx); err != nil {
		return err
	}
	if shared, err = newCluster(ctx, s, configurationFlags, sandbox.TrafficPredicate, sandbox.TrafficSegmentPredicate); err != nil {
		return err
	}
	if shared.controller, err = shared.runController(ctx, shared.controllerKubeconfig, shared.skippers); err != nil {
		return err
	}
	m.Run()
	return nil
}

const credentialSetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: platformcredentialssets.zalando.org}
spec:
  group: zalando.org
  scope: Namespaced
  names: {kind: PlatformCredentialsSet, plural: platformcredentialssets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`

// cluster is a sandbox with Ballast installed.
type cluster struct {
	*sandbox.Sandbox
	ballast *client.Client
	// controllerKubeconfig acts as the ServiceAccount that `ballast install` creates.
	controllerKubeconfig string
	// skippers serve all namespaces. The shared cluster has one for each traffic algorithm.
	skippers []*sandbox.Skipper
	// controller serves the Rollouts that name no other. Only the shared cluster starts with one.
	controller *controller

	mapper        *restmapper.DeferredDiscoveryRESTMapper
	noRouteGroups bool
}

func withBallastCRDs(options sandbox.Options) (sandbox.Options, error) {
	files, err := fs.Glob(manifests.CRDFiles, "crds/*.yaml")
	for _, file := range files {
		content, readErr := manifests.CRDFiles.ReadFile(file)
		options.CRDs, err = append(options.CRDs, string(content)), errors.Join(err, readErr)
	}
	return options, err
}

func newCluster(ctx context.Context, s *sandbox.Sandbox, installFlags []string, algorithms ...sandbox.TrafficAlgorithm) (*cluster, error) {
	c := &cluster{Sandbox: s, mapper: restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(s.Client.Discovery()))}
	var err error
	if c.ballast, err = client.New(s.Config); err != nil {
		return nil, err
	}
	install := exec.CommandContext(ctx, ballastProgram, append([]string{"install", "--kubeconfig=" + s.Kubeconfig}, installFlags...)...)
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("ballast install: %w\n%s", err, output)
	}
	if c.controllerKubeconfig, err = s.ServiceAccountKubeconfig(ctx, manifests.Namespace, "ballast"); err != nil {
		return nil, err
	}

	c.skippers = make([]*sandbox.Skipper, len(algorithms))
	errs := make([]error, len(algorithms))
	var starts sync.WaitGroup
	for i, algorithm := range algorithms {
		starts.Go(func() {
			c.skippers[i], errs[i] = s.StartSkipper(ctx, sandbox.SkipperOptions{Algorithm: algorithm, PollInterval: quickPoll})
		})
	}
	starts.Wait()
	return c, errors.Join(errs...)
}

// controller is a running `ballast controller`.
type controller struct {
	*sandbox.Process
	// url serves /metrics, /healthz and /readyz.
	url string
}

func (c *cluster) runController(ctx context.Context, kubeconfig string, skippers []*sandbox.Skipper, flags ...string) (*controller, error) {
	address, err := c.FreeAddress()
	if err != nil {
		return nil, err
	}
	args := []string{"controller", "--kubeconfig=" + kubeconfig, "--metrics-address=" + address}
	if !slices.Contains(flags, "--leader-elect") {
		args = append(args, "--no-leader-elect")
	}
	// The servers that hooks and analyses call in tests are on loopback.
	if !slices.Contains(flags, "--no-allow-loopback") {
		args = append(args, "--allow-loopback")
	}
	for _, skipper := range skippers {
		args = append(args, "--skipper-url="+skipper.SupportURL)
	}
	process, err := c.Run(sandbox.Command{Path: ballastProgram, Args: append(args, flags...)})
	if err != nil {
		return nil, err
	}
	started := &controller{Process: process, url: "http://" + address}
	return started, started.WaitHTTP(ctx, started.url+"/readyz")
}
