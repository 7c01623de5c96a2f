package core_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// These names are in users' clusters. A revision's hash may change without harm, because templates
// are compared; the other two may never change.
func TestNamesArePinned(t *testing.T) {
	c := running(t, "configurationResources: [{configMap: {name: settings, data: {colour: blue}}}]")
	if name := c.replicaSet("v1").Name; name != "shop-87b9648594" {
		t.Errorf("the revision is named %s", name)
	}
	if c.Get(kinds.ConfigMap, "settings-cbd69d5db7") == nil {
		t.Error("the inline ConfigMap has another name")
	}
	if value := names.LabelValue("1.shop"); value != "r1-shop-556b9c6c74" {
		t.Errorf("the label is %s", value)
	}
}

func TestAnyNameGivesValidAndDistinctChildNames(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range []string{"a", "a.b", "a-b", "1", "r1", strings.Repeat("a", 46), strings.Repeat("a", 47), strings.Repeat("a.", 126) + "a", strings.Repeat("a.", 126) + "b"} {
		service := names.LabelValue(name) + "-0123456789"
		if problems := validation.IsDNS1035Label(service); len(problems) > 0 || len(service) > 57 || seen[service] {
			t.Errorf("%s gives %s: %v", name, service, problems)
		}
		seen[service] = true
	}
}

func TestARevisionIsRecognisedHoweverItWasEncoded(t *testing.T) {
	c := running(t, `template: {spec: {containers: [{name: app, image: v1, resources: {requests: {cpu: 1}}}]}}`)
	stored := c.replicaSet("v1").DeepCopy()
	stored.Annotations[v1alpha1.SourceAnnotation] = `{"template": {"spec": {"volumes": [], "containers": [{"resources": {"requests": {"cpu": "1000m"}},
		"ports": [{"containerPort": 8080, "name": "http"}], "image": "v1", "name": "app"}]}, "metadata": {"creationTimestamp": null, "labels": {"app": "shop"}}}}`
	c.Put(kinds.ReplicaSet, stored)
	c.edit(func(r *v1alpha1.Rollout) { r.Status.CollisionCount = 7 }) // any new hash would differ
	if count := len(c.ReplicaSets()); count != 1 {
		t.Errorf("there are %d ReplicaSets", count)
	}
}

func TestADeletedStableIsMadeAgain(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.release("v2")
	c.Delete(kinds.ReplicaSet, c.replicaSet("v1").Name)
	c.Settle()
	c.expect("v2 4 at 50.0%, v1 4 at 50.0%")
}

func TestContainersSleepBeforeTheyStop(t *testing.T) {
	for name, test := range map[string]struct{ spec, want string }{
		"by default":               {"{}", "sleep 10, grace 40"},
		"for the spec":             {"{drainSeconds: 3, template: {spec: {terminationGracePeriodSeconds: 5}}}", "sleep 3, grace 8"},
		"not if off":               {"drainSeconds: 0", ""},
		"not over the user's hook": {"template: {spec: {containers: [{name: app, image: v1, lifecycle: {preStop: {exec: {command: [quit]}}}}]}}", ""},
	} {
		pod, got := running(t, test.spec).replicaSet("v1").Spec.Template.Spec, ""
		if hooks := pod.Containers[0].Lifecycle; pod.TerminationGracePeriodSeconds != nil || (hooks != nil && hooks.PreStop.Sleep != nil) {
			got = fmt.Sprintf("sleep %d, grace %d", hooks.PreStop.Sleep.Seconds, *pod.TerminationGracePeriodSeconds)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestDriftIsRepairedAndOthersKeysSurvive(t *testing.T) {
	c := running(t, withIngress, "service: {metadata: {annotations: {old: ours}}}")
	name := c.replicaSet("v1").Name
	service := c.Get(kinds.Service, name).(*corev1.Service).DeepCopy()
	selector := service.Spec.Selector
	service.Annotations["theirs"], service.Spec.Selector = "kept", map[string]string{"app": "other"}
	c.Put(kinds.Service, service)
	replicaSet := c.replicaSet("v1").DeepCopy()
	replicaSet.Spec.Template.Spec.Containers[0].Image = "by hand"
	c.Put(kinds.ReplicaSet, replicaSet)

	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Service.Metadata = traffic.Metadata{} })
	c.expect("v1 4 at 100.0%")
	service = c.Get(kinds.Service, name).(*corev1.Service)
	if service.Annotations["theirs"] != "kept" || service.Annotations["old"] != "" || !maps.Equal(service.Spec.Selector, selector) {
		t.Errorf("the Service has %v and selects %v", service.Annotations, service.Spec.Selector)
	}
}

func TestRoleLabelsReturnToTheTemplatesWithoutARestart(t *testing.T) {
	c := running(t, "template: {metadata: {labels: {role: base}}}", steps("{setWeight: 50}, {pause: {}}", "canaryMetadata: {labels: {role: canary, new: pod}}"))
	c.release("v2")
	first := c.pods("v2")[0]
	if first.Labels["role"] != "canary" {
		t.Errorf("a canary pod has %v", first.Labels)
	}
	c.promote()
	for _, pod := range c.pods("v2") {
		if pod.Labels["role"] != "base" || pod.Labels["new"] != "" || c.pods("v2")[0].Name != first.Name {
			t.Errorf("%s has %v", pod.Name, pod.Labels)
		}
	}
}

func TestAnInlineConfigMapIsVersionedWithItsRevision(t *testing.T) {
	const uses = "template: {spec: {containers: [{name: app, image: v1, envFrom: [{configMapRef: {name: settings}}]}]}}"
	colour := func(value string) string {
		return "configurationResources: [{configMap: {name: settings, data: {colour: " + value + "}}}]"
	}
	c := running(t, uses, colour("blue"), "revisionHistoryLimit: 1")
	var used []string
	for _, value := range []string{"blue", "green", "blue", "red"} {
		c.apply(colour(value))
		c.Run(time.Minute)
		name := c.pods("v1")[0].Spec.Containers[0].EnvFrom[0].ConfigMapRef.Name
		if got := c.Get(kinds.ConfigMap, name).(*corev1.ConfigMap).Data["colour"]; got != value {
			t.Fatalf("the pods read %s, want %s", got, value)
		}
		used = append(used, name)
	}
	if c.Get(kinds.ConfigMap, used[0]) == nil || c.Get(kinds.ConfigMap, used[1]) != nil {
		t.Error("want blue kept for its revision in the history, and green gone with its own")
	}
}

func TestARestartKeepsEveryPodsPlaceFilled(t *testing.T) {
	for _, pieces := range [][]string{{"replicas: 1"}, {"replicas: 4", withIngress}, {"replicas: 4", withIngress, "autoscaler: {maxReplicas: 4}"}} {
		c := running(t, pieces...)
		c.StartDelay = func() time.Duration { return 5 * time.Second }
		began, want := metav1.NewTime(c.Now), len(c.Pods())
		c.edit(func(r *v1alpha1.Rollout) { r.Spec.RestartAt = &began })
		for range 100 {
			c.Run(time.Second)
			if ready := c.replicaSet("v1").Status.ReadyReplicas; int(ready) < want {
				t.Fatalf("%v: %d of %d pods are ready", pieces, ready, want)
			}
		}
		c.Run(time.Hour)
		if pods := c.Pods(); len(pods) != want || !pods[0].CreationTimestamp.After(began.Time) {
			t.Errorf("%v: %d pods, the oldest from %s", pieces, len(pods), pods[0].CreationTimestamp)
		}
	}
}
