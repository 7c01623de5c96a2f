package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	// clients is how many requests the benchmark has under way at once.
	clients = 8
	// patience bounds each wait.
	patience = 30 * time.Minute
)

// arena is a sandbox with one controller, whose requests pass through a proxy that counts them.
type arena struct {
	contender
	box        *sandbox.Sandbox
	api        rest.Interface
	proxy      *sandbox.FaultProxy
	process    *sandbox.Process
	metricsURL string
	rollouts   *observer
	// flags are added to the controller's.
	flags []string
}

// app is one Rollout. Names are unique across namespaces.
type app struct{ namespace, name string }

// withArena calls prepare, if there is one, before the controller starts. Only then do the pods answer requests.
func withArena(ctx context.Context, c contender, prepare, use func(*arena) error) (err error) {
	log.Printf("%s: starting a sandbox", c.name())
	crds, err := c.crds(ctx)
	if err != nil {
		return err
	}
	box, err := sandbox.Start(ctx, sandbox.Options{CRDs: crds, NoListeners: prepare == nil, ManyServices: true})
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			log.Print(box.LogTails())
		}
		err = errors.Join(err, box.Close())
	}()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a := &arena{contender: c, box: box, api: box.Client.CoreV1().RESTClient()}
	if prepare != nil {
		if err := prepare(a); err != nil {
			return err
		}
	}
	if err := a.startController(ctx); err != nil {
		return err
	}
	go func() {
		for a.process.Running() && pause(ctx, time.Second) == nil {
		}
		cancel(errors.New("the controller has exited"))
	}()
	a.rollouts = a.observe(ctx, "/apis/"+c.group()+"/v1alpha1/rollouts", "")
	return use(a)
}

func (a *arena) startController(ctx context.Context) (err error) {
	if a.proxy, err = a.box.StartFaultProxy(a.box.Kubeconfig); err != nil {
		return err
	}
	metrics, err := a.box.FreeAddress()
	if err != nil {
		return err
	}
	spare, err := a.box.FreeAddress()
	if err != nil {
		return err
	}
	a.metricsURL = "http://" + metrics + "/metrics"
	command := a.command(a.proxy.Kubeconfig, metrics, spare)
	command.Args = append(command.Args, a.flags...)
	if a.process, err = a.box.Run(command); err != nil {
		return err
	}
	return sandbox.Eventually(ctx, time.Minute, func(context.Context) error {
		if a.proxy.Counts()[sandbox.RequestKind{Verb: "watch", Resource: "rollouts"}] == 0 {
			return errors.New("the controller does not watch Rollouts")
		}
		return nil
	})
}

func (a *arena) createNamespace(ctx context.Context, name string) error {
	return a.send(ctx, a.api.Post().AbsPath("/api/v1/namespaces"), "application/json", fmt.Sprintf(`{"metadata":{"name":%q}}`, name))
}

func (a *arena) create(ctx context.Context, namespace string, objects ...object) error {
	for _, o := range objects {
		if err := a.send(ctx, a.api.Post().AbsPath(o.api, "namespaces", namespace, o.resource), "application/json", o.body); err != nil {
			return fmt.Errorf("creating %s: %w", o.resource, err)
		}
	}
	return nil
}

// patch changes a Rollout, or a subresource of it.
func (a *arena) patch(ctx context.Context, target app, subresource, patch string) error {
	return a.patchPath(ctx, patch, "apis", a.group(), "v1alpha1", "namespaces", target.namespace, "rollouts", target.name, subresource)
}

func (a *arena) patchPath(ctx context.Context, patch string, path ...string) error {
	return a.send(ctx, a.api.Patch(types.MergePatchType).AbsPath(path...), string(types.MergePatchType), patch)
}

func (a *arena) release(ctx context.Context, target app, version string) error {
	return a.patch(ctx, target, "", `{"spec":{"template":`+podTemplate(target.name, version)+`}}`)
}

func (a *arena) send(ctx context.Context, request *rest.Request, contentType, body string) error {
	return request.SetHeader("Content-Type", contentType).Body([]byte(body)).Do(ctx).Error()
}

// each does something for 0 to n-1, several at once.
func each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(clients)
	for i := range n {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}

// usage returns the controller's CPU seconds since its start, and its resident memory in MiB.
func (a *arena) usage() (cpu, memory float64, err error) {
	process, err := procfs.NewProc(a.process.PID())
	if err != nil {
		return 0, 0, err
	}
	stat, err := process.Stat()
	return stat.CPUTime(), float64(stat.ResidentMemory()) / (1 << 20), err
}

// peakMemory returns the most memory that the controller has had resident, in MiB.
func (a *arena) peakMemory() (float64, error) {
	process, err := procfs.NewProc(a.process.PID())
	if err != nil {
		return 0, err
	}
	status, err := process.NewStatus()
	return float64(status.VmHWM) / (1 << 20), err
}

// requests counts the controller's requests.
func (a *arena) requests() (writes, events, all int) {
	for kind, count := range a.proxy.Counts() {
		switch {
		case kind.Resource == "events":
			events += count
		case sandbox.APIRequest{Verb: kind.Verb}.IsWrite():
			writes += count
		}
		all += count
	}
	return writes, events, all
}

// settle returns once the controller has made no request for a while.
func (a *arena) settle(ctx context.Context) error {
	const quiet = 3 * time.Second
	last, since := -1, time.Now()
	return sandbox.Eventually(ctx, patience, func(context.Context) error {
		if _, _, all := a.requests(); all != last {
			last, since = all, time.Now()
		}
		if time.Since(since) < quiet {
			return errors.New("the controller is still making requests")
		}
		return nil
	})
}
