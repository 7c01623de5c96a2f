package main

import (
	"context"
	"fmt"
	"log"
	"time"
)

const (
	// probes is how many Rollouts are timed. The first few are promoted, and all are aborted.
	probes        = 5
	promotedApps  = 2
	promote       = `{"status":{"pauseConditions":null}}`
	abort         = `{"status":{"abort":true}}`
	betweenProbes = 100 * time.Millisecond
)

// measure runs the phases in turn, on one fleet.
func (a *arena) measure(ctx context.Context, s settings, r *result) error {
	fleet := make([]app, s.size)
	for i := range fleet {
		fleet[i] = app{fmt.Sprintf("fleet-%d", i/s.namespaceSize), fmt.Sprintf("app-%d", i)}
		if i%s.namespaceSize == 0 {
			if err := a.createNamespace(ctx, fleet[i].namespace); err != nil {
				return err
			}
		}
	}
	if err := a.bringUp(ctx, fleet, r); err != nil {
		return err
	}
	if err := a.stayIdle(ctx, s.idle, r); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	timed := make([]probe, probes)
	for i, target := range fleet[:probes] {
		name := a.weightedIngress(target.name)
		timed[i] = probe{target, name, a.observe(ctx, "/apis/networking.k8s.io/v1/namespaces/"+target.namespace+"/ingresses", "metadata.name="+name)}
		if err := a.release(ctx, target, "v1"); err != nil {
			return err
		}
	}
	if err := a.rollouts.awaitAll(ctx, fleet[:probes], "Paused", "v1"); err != nil {
		return err
	}
	if err := a.timePromotes(ctx, timed[:promotedApps], r); err != nil || !s.backlog {
		return err
	}
	return a.timeAborts(ctx, timed, fleet[probes:], r)
}

func (a *arena) bringUp(ctx context.Context, fleet []app, r *result) (err error) {
	log.Printf("%s: creating %d Rollouts", a.name(), len(fleet))
	start := time.Now()
	if err := each(ctx, len(fleet), func(ctx context.Context, i int) error {
		return a.create(ctx, fleet[i].namespace, a.objects(fleet[i].name)...)
	}); err != nil {
		return err
	}
	if err := a.rollouts.awaitAll(ctx, fleet, "Healthy", "v0"); err != nil {
		return err
	}
	r.toHealthy = time.Since(start)
	if err := a.settle(ctx); err != nil {
		return err
	}
	r.writes, r.events, _ = a.requests()
	r.cpu, _, err = a.usage()
	log.Printf("%s: Healthy after %.0f s and %.1f s of CPU; requests: %v", a.name(), r.toHealthy.Seconds(), r.cpu, a.proxy.Counts())
	return err
}

func (a *arena) stayIdle(ctx context.Context, idle time.Duration, r *result) (err error) {
	a.proxy.ResetCounts()
	if err := pause(ctx, idle); err != nil {
		return err
	}
	// The API server ends each watch after some minutes, busy or not.
	_, _, r.idleRequests = a.requests()
	for kind, count := range a.proxy.Counts() {
		if kind.Verb == "watch" {
			r.idleRequests -= count
		}
	}
	cpu, memory, err := a.usage()
	if err != nil {
		return err
	}
	r.idleCPU, r.memory = (cpu-r.cpu)/idle.Seconds(), memory
	r.peakMemory, err = a.peakMemory()
	return err
}

// probe is a Rollout whose weight is watched on its Ingress.
type probe struct {
	app
	ingressName string
	ingress     *observer
}

// timeCommand writes a command to the status, and returns how long the write took, and the weight to appear.
func (a *arena) timeCommand(ctx context.Context, p probe, command string, weight float64) (written, seen time.Duration, err error) {
	sent := time.Now()
	if err := a.patch(ctx, p.app, "status", command); err != nil {
		return 0, 0, err
	}
	written = time.Since(sent)
	ingress, err := p.ingress.await(ctx, p.ingressName, func(s sighting) bool {
		return s.at.After(sent) && a.canaryWeight(s.Metadata.Annotations) == weight
	})
	return written, ingress.at.Sub(sent), err
}

// timePromotes also times what no controller can avoid: the promote's own write, and one write of an Ingress.
func (a *arena) timePromotes(ctx context.Context, timed []probe, r *result) error {
	log.Printf("%s: promoting", a.name())
	namespace := timed[0].namespace
	if err := a.create(ctx, namespace, plainIngress("bare")); err != nil {
		return err
	}
	if err := a.settle(ctx); err != nil {
		return err
	}
	for weight := 2; weight < weights; weight++ {
		for _, p := range timed {
			written, seen, err := a.timeCommand(ctx, p, promote, float64(weight))
			if err != nil {
				return err
			}
			if _, err := a.rollouts.await(ctx, p.name, func(s sighting) bool {
				return s.is("Paused", "v1") && s.Status.CurrentStepIndex == 2*weight-1
			}); err != nil {
				return err
			}
			if err := pause(ctx, betweenProbes); err != nil {
				return err
			}
			sent := time.Now()
			if err := a.patchPath(ctx, fmt.Sprintf(`{"metadata":{"annotations":{"n":"%d"}}}`, len(r.promotes)),
				"apis/networking.k8s.io/v1/namespaces", namespace, "ingresses/bare"); err != nil {
				return err
			}
			r.promotes, r.bareWrites = append(r.promotes, seen), append(r.bareWrites, written+time.Since(sent))
		}
	}
	return nil
}

// timeAborts gives the rest of the fleet a new template, and then aborts the probes one after another.
func (a *arena) timeAborts(ctx context.Context, timed []probe, rest []app, r *result) error {
	log.Printf("%s: releasing %d Rollouts at once", a.name(), len(rest))
	if err := each(ctx, len(rest), func(ctx context.Context, i int) error { return a.release(ctx, rest[i], "v1") }); err != nil {
		return err
	}
	for _, p := range timed {
		_, seen, err := a.timeCommand(ctx, p, abort, 0)
		if err != nil {
			return err
		}
		r.aborts = append(r.aborts, seen)
	}
	for _, target := range rest {
		if !a.rollouts.get(target.name).is("Paused", "v1") {
			r.backlog++
		}
	}
	log.Printf("%s: aborts took %v", a.name(), r.aborts)
	return nil
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
	return ctx.Err()
}
