package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	timedSteps = 5
	// guardedRate is in requests a second, over all the Skippers.
	guardedRate = 200
	timedAborts = 3
)

// behindSkippers prints what steps and the guard's aborts take behind a large fleet.
func behindSkippers(ctx context.Context, b ballast, s settings) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var fleet *aliases
	prepare := func(a *arena) (err error) {
		fleet, a.flags, err = startAliases(ctx, a.box, s)
		return err
	}
	return withArena(ctx, b, prepare, func(a *arena) error {
		if err := a.createNamespace(ctx, "prod"); err != nil {
			return err
		}
		fmt.Printf("| %d Skippers x %d routes | Took | Read | Controller CPU |\n| --- | --- | --- | --- |\n", s.skippers, s.routes)
		if err := errors.Join(a.timeSteps(ctx, b, fleet), a.timeGuard(ctx, b, fleet, s.skippers)); err != nil {
			return err
		}
		peak, err := a.peakMemory()
		fmt.Printf("\nThe controller's peak memory was %.0f MiB.\n", peak)
		return err
	})
}

// timeRow prints what something took.
func (a *arena) timeRow(title string, fleet *aliases, do func() error) error {
	cpuBefore, _, err := a.usage()
	if err != nil {
		return err
	}
	began, sent := time.Now(), fleet.sent.Load()
	if err := do(); err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	cpu, _, err := a.usage()
	fmt.Printf("| %s | %.1f s | %.1f MB | %.1f s |\n", title, time.Since(began).Seconds(), float64(fleet.sent.Load()-sent)/1e6, cpu-cpuBefore)
	return err
}

func (a *arena) timeSteps(ctx context.Context, b ballast, fleet *aliases) error {
	shop := app{"prod", "shop"}
	pausedAt := func(step int) error {
		_, err := a.rollouts.await(ctx, shop.name, func(s sighting) bool { return s.is("Paused", "v1") && s.Status.CurrentStepIndex == step })
		return err
	}
	err := a.timeRow("A new Rollout, until it is Healthy", fleet, func() error {
		return errors.Join(a.create(ctx, shop.namespace, b.objects(shop.name)...), a.rollouts.awaitAll(ctx, []app{shop}, "Healthy", "v0"))
	})
	if err != nil {
		return err
	}
	err = a.timeRow("A new image, until its first pause", fleet, func() error { return errors.Join(a.release(ctx, shop, "v1"), pausedAt(1)) })
	// Each promote comes just after one of Skipper's polls, so it waits for most of the next.
	for i := 1; i <= timedSteps && err == nil; i++ {
		err = a.timeRow(fmt.Sprintf("Promote %d, until the next pause", i), fleet, func() error {
			return errors.Join(a.patch(ctx, shop, "status", promote), pausedAt(2*i+1))
		})
	}
	return err
}

func (a *arena) timeGuard(ctx context.Context, b ballast, fleet *aliases, skippers int) error {
	guarded := app{"prod", "guarded"}
	var hosts []string
	for i := range skippers {
		hosts = append(hosts, aliasHost(i))
	}
	list, err := json.Marshal(hosts)
	if err != nil {
		return err
	}
	spec := fmt.Sprintf(`"ingress":{"hosts":%s,"backendPort":8080},"guard":{},"strategy":{"canary":{"steps":[{"setWeight":10},{"pause":{}}]}}`, list)
	if err := a.create(ctx, guarded.namespace, rollout(b.group(), guarded.name, spec)); err != nil {
		return err
	}
	if err := a.rollouts.awaitAll(ctx, []app{guarded}, "Healthy", "v0"); err != nil {
		return err
	}
	var loads []*sandbox.RunningLoad
	for _, host := range hosts {
		load, err := sandbox.Load{URL: fleet.URL, Host: host, Rate: guardedRate / skippers}.Start(ctx)
		if err != nil {
			return err
		}
		defer load.Stop()
		loads = append(loads, load)
	}
	for i := 1; i <= timedAborts; i++ {
		if err := a.timeAbort(ctx, guarded, fmt.Sprint("bad", i), fleet, loads); err != nil {
			return err
		}
	}
	return nil
}

func (a *arena) timeAbort(ctx context.Context, target app, version string, fleet *aliases, loads []*sandbox.RunningLoad) error {
	failing := fmt.Sprintf(`{"spec":{"template":{"metadata":{"annotations":{%q:"1"}},"spec":{"containers":[{"name":"app","image":"app:%s","ports":[{"containerPort":8080}]}]}}}}`,
		sandbox.AnnotationErrorRate, version)
	if err := a.patch(ctx, target, "", failing); err != nil {
		return err
	}
	err := sandbox.Eventually(ctx, patience, func(context.Context) error {
		if !slices.ContainsFunc(loads, func(load *sandbox.RunningLoad) bool { return load.Snapshot().ByVersion[version] > 0 }) {
			return errors.New("no request has failed")
		}
		return nil
	})
	if err != nil {
		return err
	}
	return a.timeRow("The first error of "+version+", until the guard's abort", fleet, func() error {
		_, err := a.rollouts.await(ctx, target.name, func(s sighting) bool { return s.is("Degraded", version) && s.Status.Abort })
		return err
	})
}
