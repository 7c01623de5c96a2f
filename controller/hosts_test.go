package controller

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

func TestAnEditWakesTheRolloutsOnItsOldAndNewHosts(t *testing.T) {
	index := newHostIndex()
	for i, step := range []struct {
		name       string
		generation int64
		hosts      []string
		woken      string
	}{
		{"a", 1, []string{"x"}, "[]"},
		{"b", 1, []string{"y"}, "[]"},
		{"c", 1, []string{"x"}, "[/a]"},
		{"c", 1, []string{"x"}, "[]"},
		{"c", 2, []string{"y"}, "[/a /b]"},
		{"a", 0, nil, "[]"},
		{"b", 0, nil, "[/c]"},
		{"c", 0, nil, "[]"},
	} {
		var rollout *v1alpha1.Rollout
		if step.generation > 0 {
			rollout = &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Generation: step.generation}, Spec: v1alpha1.RolloutSpec{Ingress: &traffic.IngressSpec{Hosts: step.hosts}}}
		}
		if woken := fmt.Sprint(index.update(types.NamespacedName{Name: step.name}, withSpecOf(rollout, spec.Options{}))); woken != step.woken {
			t.Errorf("step %d wakes %s, want %s", i, woken, step.woken)
		}
	}
	if len(index.byHost)+len(index.byRollout) > 0 {
		t.Errorf("the index keeps %v and %v", index.byHost, index.byRollout)
	}
}
