package core_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

const (
	baseSpec = `
replicas: 4
selector: {matchLabels: {app: shop}}
template:
  metadata: {labels: {app: shop}}
  spec: {containers: [{name: app, image: v1, ports: [{name: http, containerPort: 8080}]}]}
`
	withIngress = `ingress: {hosts: [shop.example.org], backendPort: 8080}`
	never       = 1000 * time.Hour
)

// shop returns the base Rollout with some pieces of YAML laid over its spec.
func shop(t *testing.T, pieces ...string) *v1alpha1.Rollout {
	t.Helper()
	rollout := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shop"}}
	overlay(t, rollout, append([]string{baseSpec}, pieces...)...)
	return rollout
}

func overlay(t *testing.T, rollout *v1alpha1.Rollout, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if err := yaml.UnmarshalStrict([]byte(piece), &rollout.Spec); err != nil {
			t.Fatal(err)
		}
	}
}

func steps(list string, more ...string) string {
	return "strategy: {canary: {" + strings.Join(append(more, "steps: ["+list+"]"), ", ") + "}}"
}

// cluster is a model cluster in which revisions go by their image.
type cluster struct {
	*model.Cluster
	t *testing.T
}

// running returns a cluster in which the Rollout's first revision is stable.
func running(t *testing.T, pieces ...string) cluster {
	t.Helper()
	c := cluster{model.New(shop(t, pieces...), spec.Options{ConfigMaps: true, Secrets: true}), t}
	for _, name := range []string{"stable", "canary"} {
		c.Put(kinds.Service, &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.ServiceSpec{Selector: map[string]string{"app": "shop"}}})
	}
	c.PutUserObjects(map[string]string{"app": "shop"})
	c.putTemplates()
	c.Run(time.Hour)
	c.expectPhase(v1alpha1.Healthy, "")
	return c
}

func (c cluster) putTemplates() {
	for name, fields := range map[string]string{"once": "count: 1", "endless": "interval: 5s", "needy": `count: "{{args.count}}"`} {
		template := &v1alpha1.AnalysisTemplate{ObjectMeta: metav1.ObjectMeta{Name: name}}
		if err := yaml.UnmarshalStrict([]byte(`metrics: [{name: `+name+`, provider: {web: {url: u}}, `+fields+`}]`), &template.Spec); err != nil {
			c.t.Fatal(err)
		}
		c.Put(kinds.AnalysisTemplate, template)
	}
}

func (c cluster) edit(edit func(*v1alpha1.Rollout)) {
	c.Edit(edit)
	c.Settle()
}

func (c cluster) apply(pieces ...string) {
	c.edit(func(r *v1alpha1.Rollout) { overlay(c.t, r, pieces...) })
}

func (c cluster) release(image string) {
	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = image })
}

func (c cluster) promote() {
	c.edit(func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil })
}

func (c cluster) abort() {
	c.edit(func(r *v1alpha1.Rollout) { r.Status.Abort = true })
}

// holdPods keeps the pods that start from now on from getting ready.
func (c cluster) holdPods() {
	c.StartDelay = func() time.Duration { return never }
}

// setReady leaves exactly a number of a revision's pods ready.
func (c cluster) setReady(image string, ready int) {
	for _, pod := range c.pods(image) {
		c.SetReady(pod, ready > 0)
		ready--
	}
	c.Settle()
}

func (c cluster) pods(image string) []*corev1.Pod {
	return slices.DeleteFunc(c.Pods(), func(pod *corev1.Pod) bool {
		return pod.Spec.Containers[0].Image != image || pod.DeletionTimestamp != nil
	})
}

func (c cluster) replicaSet(image string) *appsv1.ReplicaSet {
	c.t.Helper()
	for _, replicaSet := range c.ReplicaSets() {
		if replicaSet.Spec.Template.Spec.Containers[0].Image == image {
			return replicaSet
		}
	}
	c.t.Fatalf("no ReplicaSet runs %s", image)
	return nil
}

// expect compares every revision that has pods or weight with text such as "v1 4 at 70.0%, v2 2 at 30.0%, v3 1".
func (c cluster) expect(want string) {
	c.t.Helper()
	var parts []string
	weights := c.Weights()
	for _, replicaSet := range c.ReplicaSets() {
		part := fmt.Sprint(replicaSet.Spec.Template.Spec.Containers[0].Image, " ", *replicaSet.Spec.Replicas)
		if weight := weights[replicaSet.Labels[v1alpha1.HashLabel]]; weight > traffic.Weight(0) {
			parts = append(parts, part+" at "+weight.String())
		} else if *replicaSet.Spec.Replicas > 0 {
			parts = append(parts, part)
		}
	}
	if got := strings.Join(parts, ", "); got != want {
		c.t.Fatalf("got  %s\nwant %s\nstatus: %s", got, want, c.Rollout().Status.Message)
	}
}

func (c cluster) expectPhase(phase v1alpha1.Phase, message string) {
	c.t.Helper()
	if status := c.Rollout().Status; status.Phase != phase || !strings.Contains(status.Message, message) {
		c.t.Fatalf("got %s: %s\nwant %s with %q", status.Phase, status.Message, phase, message)
	}
}
