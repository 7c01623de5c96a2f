package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
)

// putIngress stores someone's Ingress, called other.
func (c cluster) putIngress(host, path string) {
	c.Put(ingress.Kind, &networkingv1.Ingress{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "other"}, Spec: networkingv1.IngressSpec{Rules: []networkingv1.IngressRule{{
		Host: host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
			Path: path, Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "stable"}},
		}}}},
	}}}})
	c.Run(time.Minute)
}

func (c cluster) deleteIngress() {
	c.Delete(ingress.Kind, "other")
	c.Run(time.Minute)
}

// expectHosts takes those of the one revision, with # for its hash.
func (c cluster) expectHosts(want string) {
	c.t.Helper()
	var got string
	for _, revision := range c.Rollout().Status.RevisionHosts {
		got += strings.ReplaceAll(strings.Join(revision.Hosts, " "), revision.PodTemplateHash, "#")
	}
	if got != want {
		c.t.Fatalf("status lists the hosts %q, want %q", got, want)
	}
}

func withDomains(t *testing.T, route string, domains ...string) cluster {
	c := running(t, route, `template: {metadata: {labels: {app: shop, app.kubernetes.io/version: V1.0}}}`)
	c.Options.ClusterDomains = domains
	c.apply("replicas: 2")
	c.Run(time.Minute)
	return c
}

func TestRevisionsHostsAreUnderTheLongestDomain(t *testing.T) {
	for hosts, want := range map[string]string{
		"shop.corp.test":                      "shop-#.corp.test shop-v1-0.corp.test",
		"corp.test":                           "shop-#.corp.test shop-v1-0.corp.test",
		"shop.internal.corp.test":             "shop-#.internal.corp.test shop-v1-0.internal.corp.test",
		"a.internal.corp.test, b.corp.test":   "shop-#.corp.test shop-v1-0.corp.test shop-#.internal.corp.test shop-v1-0.internal.corp.test",
		"shop.notcorp.test, shop.example.org": "",
	} {
		for _, kind := range []string{"ingress", "routegroup"} {
			c := withDomains(t, fmt.Sprintf("%s: {hosts: [%s], backendPort: 8080}", kind, hosts), "corp.test", "internal.corp.test")
			if c.expectHosts(want); want == "" {
				c.expectPhase(v1alpha1.Healthy, "no hosts of their own: that needs a host under corp.test or internal.corp.test")
			}
		}
	}
}

func TestARevisionLeavesAHostToWhoeverNamesIt(t *testing.T) {
	c := withDomains(t, withIngress, "example.org")
	choice := c.Options.HostChoices(c.Rollout(), "v1-0", "example.org")
	c.putIngress(choice.Short, "/unrelated")
	c.expectHosts("shop-#.example.org " + choice.Distinct)
	c.deleteIngress()
	c.expectHosts("shop-#.example.org " + choice.Distinct) // clients know it by now
	c.putIngress(choice.Distinct, "")
	c.expectHosts("shop-#.example.org " + choice.Short)
	c.apply("ingress: {hosts: [" + choice.Short + "]}")
	c.expectHosts("shop-#.example.org")
}

func TestEveryHostForAHashCanBeMadeDistinct(t *testing.T) {
	options, rollout := spec.Options{ClusterDomains: []string{"example.org"}}, shop(t)
	rollout.Name = strings.Repeat("long.", 50) + "er"
	ours := options.HostChoices(rollout, "bcdfghjklm", "example.org")
	rollout.Namespace = "staging"
	if theirs := options.HostChoices(rollout, "bcdfghjklm", "example.org"); ours.Distinct == "" || ours.Distinct == theirs.Distinct {
		t.Errorf("got %v and %v", ours, theirs)
	}
}

func TestAReleaseThatWouldOutrankANeighbourWaitsForItToGo(t *testing.T) {
	c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}"))
	c.putIngress("shop.example.org", "/admin")
	c.expectPhase(v1alpha1.Healthy, "the next release will be held: on shop.example.org, a release would outrank spec.rules[0].http.paths[0] of the Ingress default/other")
	c.release("v2")
	c.expectPhase(v1alpha1.Degraded, "the Ingress default/other")
	c.apply("replicas: 6")
	c.Run(time.Minute)
	c.expect("v1 6 at 100.0%")
	c.deleteIngress()
	c.expect("v1 6 at 50.0%, v2 3 at 50.0%")
}

func TestFailoverAndAbortGoOnBesideANeighbour(t *testing.T) {
	for _, path := range []string{"/admin", ""} { // one is in the way of a release, and one of any route
		c := running(t, withIngress, steps("{setWeight: 50}, {pause: {}}, {setWeight: 75}, {pause: {}}"))
		c.release("v2")
		c.Run(time.Minute)
		c.putIngress("shop.example.org", path)
		c.promote()
		c.Run(time.Minute)
		c.expectPhase(v1alpha1.Degraded, "the Ingress default/other")
		if weight := c.Rollout().Status.Traffic[1].Weight; weight != 50 {
			t.Fatalf("the canary has %v%%", weight)
		}
		c.setReady("v2", 0)
		if weight := c.Rollout().Status.Traffic[0].Weight; weight != 100 {
			t.Fatalf("after a failover, stable has %v%%", weight)
		}
		c.setReady("v2", 2)
		c.abort()
		c.Run(time.Hour)
		c.expect("v1 4 at 100.0%")
	}
}

func TestWeightsByHandAndStickinessWaitForANeighbourToo(t *testing.T) {
	c := running(t, withIngress, "traffic: [{revision: stable, weight: 100}]")
	c.release("v2")
	c.Run(time.Minute)
	c.putIngress("shop.example.org", "/admin")
	c.apply("traffic: [{revision: stable, weight: 50}, {revision: latest, weight: 50}]")
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Degraded, "a release would outrank")
	c.expect("v1 4 at 100.0%, v2 1")

	c = running(t, withIngress)
	c.putIngress("shop.example.org", "/admin")
	c.apply("stickiness: {enabled: true}")
	c.Run(time.Minute)
	c.expectPhase(v1alpha1.Degraded, "this route would take requests from")
	if raw := c.Get(ingress.Kind, "shop").GetAnnotations()["zalando.org/skipper-routes"]; raw != "" {
		t.Errorf("the Ingress has the routes %s", raw)
	}
}
