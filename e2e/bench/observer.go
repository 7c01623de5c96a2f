package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// sighting is the little that is decoded of a Rollout or an Ingress, to leave the CPU to what is measured.
type sighting struct {
	at       time.Time
	Metadata struct {
		Name            string
		ResourceVersion string
		Generation      json.Number
		Annotations     map[string]string
	}
	Spec struct {
		Template struct {
			Spec struct{ Containers []struct{ Image string } }
		}
	}
	Status struct {
		Phase string
		Abort bool
		// Argo Rollouts has it as a string, which a Number also takes.
		ObservedGeneration json.Number
		CurrentStepIndex   int
	}
}

// is reports whether a Rollout is in a phase, with a version that its controller has seen.
func (s sighting) is(phase, version string) bool {
	return s.Status.Phase == phase && s.Status.ObservedGeneration == s.Metadata.Generation && s.Spec.Template.Spec.Containers[0].Image == "app:"+version
}

// observer keeps the latest sighting of each object of a watch.
type observer struct {
	mu     sync.Mutex
	latest map[string]sighting
}

func (a *arena) observe(ctx context.Context, path, fieldSelector string) *observer {
	o := &observer{latest: map[string]sighting{}}
	go func() {
		// A watch that ends is resumed. Sending a large fleet again would take much of the API server's time.
		for version := "0"; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			stream, err := a.api.Get().AbsPath(path).Param("watch", "true").Param("resourceVersion", version).
				Param("fieldSelector", fieldSelector).SetHeader("Accept", "application/json").Stream(ctx)
			if err != nil {
				continue
			}
			version = o.follow(json.NewDecoder(stream), version)
			_ = stream.Close()
		}
	}()
	return o
}

// follow returns the version at which to resume.
func (o *observer) follow(events *json.Decoder, version string) string {
	for {
		var event struct {
			Type   string
			Object sighting
		}
		if err := events.Decode(&event); event.Type == "ERROR" {
			return "0"
		} else if err != nil {
			return version
		}
		version, event.Object.at = event.Object.Metadata.ResourceVersion, time.Now()
		o.mu.Lock()
		o.latest[event.Object.Metadata.Name] = event.Object
		o.mu.Unlock()
	}
}

func (o *observer) get(name string) sighting {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.latest[name]
}

// await returns an object's sighting once it is as wanted.
func (o *observer) await(ctx context.Context, name string, holds func(sighting) bool) (seen sighting, err error) {
	err = sandbox.Eventually(ctx, patience, func(context.Context) error {
		if seen = o.get(name); !holds(seen) {
			return fmt.Errorf("%s is at %+v", name, seen)
		}
		return nil
	})
	return seen, err
}

func (o *observer) awaitAll(ctx context.Context, apps []app, phase, version string) error {
	for _, target := range apps {
		if _, err := o.await(ctx, target.name, func(s sighting) bool { return s.is(phase, version) }); err != nil {
			return err
		}
	}
	return nil
}
