package core_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
	"github.com/ballast-rollouts/ballast/traffic/routegroup"
)

const (
	retryingGroup = "{routegroup: {hosts: [shop.example.org], backendPort: 8080}, guard: {retryOnStable: true}}"
	byHeader      = "{setCanaryScale: {replicas: 1}}, {setHeaderRoute: {name: h, match: [{headerName: A, headerValue: {exact: b}}]}}, {pause: {}}"
)

var retryMarker = regexp.MustCompile(`retry\\", \\"\w+\\", \\"([\w-]+)\\", \\"([\w-]+)\\"`)

func retrying(t *testing.T, pieces ...string) cluster {
	t.Helper()
	c := running(t, append([]string{retryingGroup}, pieces...)...)
	c.Verifies, c.RequestsPerSecond = true, 1000
	return c
}

// expectRetries compares the retry routes with text such as "v2 on v1".
func (c cluster) expectRetries(want ...string) {
	c.t.Helper()
	images := map[string]string{}
	for _, set := range c.ReplicaSets() {
		images[set.Name] = set.Spec.Template.Spec.Containers[0].Image
	}
	var got []string
	for _, found := range retryMarker.FindAllStringSubmatch(k8s.JSON(c.Get(routegroup.Kind, "shop")), -1) {
		got = append(got, fmt.Sprint(images[found[2]], " on ", images[found[1]]))
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("the retries are %v, want %v; status: %s", got, want, c.Rollout().Status.Message)
	}
}

func TestStableAnswersForTheNewRevisionWhileItHasWeight(t *testing.T) {
	c := retrying(t, steps("{setWeight: 50}, {pause: {}}, {setWeight: 100}, {pause: {}}"))
	c.expectRetries()
	c.release("v2")
	c.Run(time.Minute)
	c.expectRetries("v2 on v1")

	c.edit(func(r *v1alpha1.Rollout) { r.Spec.Guard.RetryOnStable = false })
	c.expectRetries()
	c.apply(retryingGroup)
	c.expectRetries("v2 on v1")

	c.setReady("v1", 0)
	c.expectRetries()
	c.setReady("v1", 4)
	c.Run(time.Minute)
	c.expectRetries("v2 on v1")

	c.promote()
	c.Run(time.Minute)
	c.expect("v1 4, v2 4 at 100.0%")
	c.expectRetries()
}

func TestARevisionStaysCoveredUntilStableHasTakenItsWeightBack(t *testing.T) {
	for _, end := range []func(cluster){cluster.abort, func(c cluster) { c.release("v3") }} {
		c := retrying(t, steps("{setWeight: 50}, {pause: {}}", "dynamicStableScale: true"))
		c.release("v2")
		c.Run(time.Minute)
		c.expect("v1 2 at 50.0%, v2 2 at 50.0%")
		c.holdPods()
		end(c)
		c.expectRetries("v2 on v1")
		c.abort()
		c.setReady("v1", 4)
		c.expectRetries()
	}
}

func TestAHeaderRouteIsRetriedButNoExperimentOrOtherProtocol(t *testing.T) {
	c := retrying(t, steps(byHeader))
	c.release("v2")
	c.expectRetries("v2 on v1")

	c = retrying(t, steps("{experiment: {duration: 1h, templates: [{name: a, specRef: canary, weight: 20}]}}"))
	c.release("v2")
	if len(c.Weights()) != 2 {
		t.Fatalf("the weights are %v", c.Weights())
	}
	c.expectRetries()

	c = retrying(t, steps(byHeader))
	c.Edit(func(r *v1alpha1.Rollout) {
		overlay(t, r, strings.Replace(fmt.Sprintf(withProtocol, "https"), "ingress", "routegroup", 1))
	})
	c.release("v2")
	c.expectRetries()
}

func TestRetryOnStableIsRefusedWithoutSkipper(t *testing.T) {
	errs := spec.Validate(shop(t, "guard: {retryOnStable: true}"), spec.Options{})
	if len(errs) != 1 || errs[0].Field != "spec.guard.retryOnStable" || !strings.Contains(errs[0].Detail, "add ingress or routegroup") {
		t.Errorf("got %v", errs)
	}
}
