package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

var staleReleases = flag.Int("stale-releases", 2, "how many releases to promote while the controller's watches lag")

func TestEachPromotePassesExactlyOnePause(t *testing.T) {
	e := newEnv(t)
	proxy := e.startFaultyController()
	r := e.rollout(replicas(1), steps(weight(10), hold, weight(50), hold))
	proxy.DelayWatches(2 * time.Second)

	var editor sync.WaitGroup
	editor.Go(func() {
		for edit := 0; t.Context().Err() == nil; edit++ {
			if err := e.tryPatch("rollouts", "shop", fmt.Sprintf(`metadata: {annotations: {example.com/edit: "%d"}}`, edit)); err != nil {
				t.Error(err)
			}
			time.Sleep(500 * time.Millisecond)
		}
	})
	t.Cleanup(editor.Wait)

	for release := range *staleReleases {
		version := fmt.Sprint("v", release+2)
		r.setImage(version)
		for _, step := range []int{1, 3} {
			r.waitForPause(step)
			r.promote()
		}
		r.waitForStable(version)
	}
	pauses, paused := 0, false
	for _, status := range r.statuses() {
		if len(status.PauseConditions) > 0 && !paused {
			pauses++
		}
		paused = len(status.PauseConditions) > 0
	}
	if pauses != 2**staleReleases {
		t.Errorf("%d releases with two pauses each paused %d times", *staleReleases, pauses)
	}
}

func TestUpgradeRestartsNoPod(t *testing.T) {
	e := newEnv(t)
	controller := e.startController()
	rollouts := e.oneOfEachKind("template: {spec: {serviceAccountName: shop}}", steps(weight(50), hold))
	settled, paused := rollouts[0], rollouts[1]
	paused.setImage("v2")
	paused.waitForPause(1)

	controller.Kill()
	e.tampering(func() {
		settled.rewriteAsByAnotherVersion("ingresses")
		paused.rewriteAsByAnotherVersion("routegroups")
		settled.waitForSizes(sizes{"v1": 2})
		paused.waitForSizes(sizes{"v1": 2, "v2": 1})
	})
	state := func() string {
		status := paused.get().Status
		return fmt.Sprint(e.names("replicasets"), podNames(slices.Concat(settled.pods("v1"), paused.pods("v1"), paused.pods("v2"))),
			settled.get().Status.Phase, stepOf(status), status.PauseConditions, weightsOf(status))
	}
	before := state()

	e.must(controller.Restart())
	e.must(controller.WaitHTTP(e.ctx, controller.url+"/readyz"))
	e.consistently(3*time.Second, func() error {
		after := state()
		return unless(after == before, "the upgrade changed\n%s to\n%s", before, after)
	})
	paused.promote()
	if status := paused.waitForStable("v2"); !strings.HasPrefix(status.StableRS, "other") {
		t.Errorf("the release went on with the new hash %s", status.StableRS)
	}
}

// rewriteAsByAnotherVersion leaves what a controller with other hash functions and another JSON library would have.
func (r *rollout) rewriteAsByAnotherVersion(routes string) {
	r.Helper()
	status := r.get().Status
	pairs := []string{status.CurrentStepHash, "othersteps"}
	for _, revision := range status.Traffic {
		pairs = append(pairs, revision.PodTemplateHash, "other"+revision.PodTemplateHash[5:])
	}
	rehash := func(object *unstructured.Unstructured) *unstructured.Unstructured {
		content, err := object.MarshalJSON()
		r.must(err)
		return r.decode(strings.NewReplacer(pairs...).Replace(string(content)))[0]
	}

	for _, resource := range []string{"replicasets", "services"} {
		list, err := r.objects(resource).List(r.ctx, r.children())
		r.must(err)
		for _, item := range list.Items {
			child := rehash(&item)
			if resource == "replicasets" {
				var source map[string]map[string]map[string]any
				r.must(json.Unmarshal([]byte(child.GetAnnotations()[v1alpha1.SourceAnnotation]), &source))
				source["template"]["metadata"]["creationTimestamp"] = nil
				serialised, err := json.MarshalIndent(source, "", " ")
				r.must(err)
				child.SetAnnotations(labels.Merge(child.GetAnnotations(), labels.Set{v1alpha1.SourceAnnotation: string(serialised), "ballast.dev/rendered": "other"}))
			}
			for _, path := range [][]string{{"metadata", "resourceVersion"}, {"metadata", "uid"}, {"spec", "clusterIP"}, {"spec", "clusterIPs"}} {
				unstructured.RemoveNestedField(child.Object, path...)
			}
			_, err = r.objects(resource).Create(r.ctx, child, metav1.CreateOptions{})
			r.must(err)
			r.delete(resource, item.GetName())
		}
	}
	_, err := r.objects(routes).Update(r.ctx, rehash(r.object(routes, r.name)), metav1.UpdateOptions{})
	r.must(err)
	_, err = r.objects("rollouts").UpdateStatus(r.ctx, rehash(r.object("rollouts", r.name)), metav1.UpdateOptions{})
	r.must(err)
}

func TestIdleControllerMakesNoRequest(t *testing.T) {
	e := newEnv(t)
	support, err := url.Parse(e.skippers[0].SupportURL)
	e.must(err)
	var skipperReads atomic.Int32
	relay := httputil.NewSingleHostReverseProxy(support)
	counter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		skipperReads.Add(1)
		relay.ServeHTTP(w, request)
	}))
	t.Cleanup(counter.Close)
	proxy, err := e.StartFaultProxy(e.controllerKubeconfig)
	e.must(err)
	e.startControllerAs(proxy.Kubeconfig, nil, append([]string{"--interval=200ms", "--skipper-url=" + counter.URL, "--cluster-domain=" + e.domain}, configurationFlags...)...)

	allowAdoptingSecrets(e, "ballast-system")
	e.applyRollout(e.example("configuration.yaml"), onRouteGroup, "autoscaler: {maxReplicas: 2}").waitForHealthy()
	for name, then := range map[string]func(*rollout){
		"paused":   func(*rollout) {},
		"aborted":  func(r *rollout) { r.abort(); r.waitForSizes(sizes{"v1": 2}) },
		"promoted": func(r *rollout) { r.promote(); r.waitForSizes(sizes{"v2": 2}) },
	} {
		r := e.applyRollout(e.manifest(name, "stickiness: {enabled: true}", canary("canaryMetadata: {labels: {role: canary}}"), steps(weight(50), hold)))
		r.waitForHealthy()
		r.setImage("v2")
		r.waitForPause(1)
		then(r)
	}

	// Drains and events trail behind. After them must come a whole spell of passes without a request.
	e.eventually(func() error {
		proxy.ResetCounts()
		skipperReads.Store(0)
		time.Sleep(5 * time.Second)
		return unless(len(proxy.Counts()) == 0 && skipperReads.Load() == 0, "it asked Skipper %d times, and the API server %v", skipperReads.Load(), proxy.Counts())
	})
}

func TestMetricsVanishWithTheirObject(t *testing.T) {
	e := newEnv(t)
	r := e.rollout(steps(weight(30), hold))
	r.setImage("v2")
	status := r.waitForPause(1)
	waitForSeries := func(want bool, parts ...string) {
		e.Helper()
		e.eventually(func() error {
			found := slices.ContainsFunc(strings.Split(e.fetch(e.controller.url+"/metrics"), "\n"), func(line string) bool {
				return !slices.ContainsFunc(append(parts, e.namespace), func(part string) bool { return !strings.Contains(line, part) })
			})
			return unless(found == want, "a series with %q exists: %t", parts, found)
		})
	}
	waitForSeries(true, "weight", status.CurrentPodHash, "} 30")
	waitForSeries(true, "weight", status.StableRS, "} 70")
	waitForSeries(true, `phase="Paused"`, "} 1")

	r.promote()
	waitForSeries(true, "ballast_revision_replicas", status.StableRS, "} 0") // it stays for as long as its last switch is recent
	e.delete("rollouts", "shop")
	waitForSeries(false)
	for _, resource := range []string{"replicasets", "services", "ingresses"} {
		e.waitForNames(resource)
	}
}

func TestEachRolloutHasOneController(t *testing.T) {
	e := newEnv(t)
	e.apply(strings.Replace(e.manifest("by-label"), `"metadata":{`, fmt.Sprintf(`"metadata":{"labels":{%q:%q},`, v1alpha1.ArgoInstanceLabel, e.namespace), 1))
	unassigned := e.rollout()
	e.controllerID = "another"
	others := e.applyRollout(e.manifest("others"))
	byLabel := &rollout{env: e, name: "by-label"}
	if sets := byLabel.replicaSets(); len(sets) > 0 {
		t.Error("the controller without an id took a Rollout that names one")
	}

	controller := e.startController()
	e.applyRollout(e.manifest("by-annotation")).waitForHealthy()
	byLabel.waitForHealthy()
	if sets := others.replicaSets(); len(sets) > 0 {
		t.Error("a controller took a Rollout that names another")
	}
	if metrics := e.fetch(controller.url + "/metrics"); strings.Contains(metrics, `"`+unassigned.name+`"`) || !strings.Contains(metrics, `"by-label"`) {
		t.Errorf("the controller with an id reports on other Rollouts than its own:\n%s", metrics)
	}
}

func TestClusterWithoutRouteGroups(t *testing.T) {
	e := newEnvOnOwnCluster(t, sandbox.Options{NoRouteGroups: true})
	e.startController()
	needy := e.applyRollout(e.manifest("shop", onRouteGroup))
	r := e.applyRollout(e.manifest("cart"))
	needy.waitFor("to be told", func(s v1alpha1.RolloutStatus) bool {
		return conditionSays(s, v1alpha1.ConditionInvalidSpec, "spec.routegroup")
	})
	r.waitForHealthy()
	r.setImage("v2")
	r.waitForStable("v2")
	r.expectShares(shares{"v2": 100})

	crd, err := sandbox.RouteGroupCRD()
	e.must(err)
	e.must(e.InstallCRDs(e.ctx, crd))
	needy.waitForHealthy()
	needy.expectShares(shares{"v1": 100})
}
