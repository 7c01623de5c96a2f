package controller

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func named(name string) types.NamespacedName { return types.NamespacedName{Name: name} }

func drain(q *queue) string {
	var names []string
	for q.Len() > 0 {
		key, _, _ := q.next()
		names = append(names, key.Name)
		q.Done(key)
	}
	return strings.Join(names, " ")
}

func TestTheQueueServesByUrgencyThenByArrival(t *testing.T) {
	type ask struct {
		name string
		urgency
	}
	for want, asks := range map[string][]ask{
		"c b d a": {{"a", routine}, {"b", normal}, {"c", urgent}, {"d", normal}},
		"b a":     {{"a", routine}, {"b", routine}, {"b", urgent}},               // moves up, and is served once
		"a b":     {{"a", normal}, {"b", normal}, {"a", routine}, {"a", normal}}, // never moves back
	} {
		q := newQueue()
		for _, ask := range asks {
			q.add(named(ask.name), ask.urgency)
		}
		if got := drain(q); got != want {
			t.Errorf("%v: got %s, want %s", asks, got, want)
		}
		if left := len(q.lanes.asked) + len(q.lanes.served); left > 0 {
			t.Errorf("%v: %d entries are left", asks, left)
		}
		q.ShutDown()
	}
}

func TestAnAbortDuringAPassWaitsForItAndThenGoesFirst(t *testing.T) {
	q := newQueue()
	defer q.ShutDown()
	q.Add(named("a"))
	key, _, _ := q.next()
	q.Add(named("b"))
	q.add(key, urgent)
	q.add(key, routine)
	if q.Len() != 1 {
		t.Fatal("a second worker could take the same Rollout")
	}
	q.Done(key)
	if got := drain(q); got != "a b" {
		t.Errorf("got %s", got)
	}
}

func TestTheEchoOfAnOwnWriteAsksForNoPass(t *testing.T) {
	c := &controller{queue: newQueue(), hosts: newHostIndex()}
	defer c.queue.ShutDown()
	written, edited := &v1alpha1.Rollout{}, &v1alpha1.Rollout{}
	written.ResourceVersion, edited.ResourceVersion = "1", "2"
	if c.onRolloutChange(written, written.DeepCopy()); c.queue.Len() != 0 {
		t.Error("the echo was queued")
	}
	if c.onRolloutChange(written, edited); c.queue.Len() != 1 {
		t.Error("the edit was not queued")
	}
}
