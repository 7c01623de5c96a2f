package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// Each phase first acts on all the releases and then waits for them, so they proceed at once.
func TestReleasesGoOnAfterAnUpgrade(t *testing.T) {
	released, present := versions(t)
	gatewayCRDs, err := sandbox.GatewayAPICRDs(t.Context())
	must(t, err)
	c := startCluster(t, sandbox.Options{CRDs: gatewayCRDs})
	usage, err := c.StartMetricsAPI(t.Context())
	must(t, err)
	skipper, err := c.StartSkipper(t.Context(), sandbox.SkipperOptions{PollInterval: time.Second})
	must(t, err)
	c.command(released, "install")
	controller, _ := c.startController(released, "--skipper-url="+skipper.SupportURL)

	var all []*underWay
	for _, r := range releases {
		all = append(all, c.create(r, skipper))
		usage.Set(r.name, "cpu", func(sandbox.MetricQuery) float64 { return 0.05 }) // on target, so no autoscaler takes a pod
	}
	for _, u := range all {
		u.begin()
	}
	for _, u := range all {
		for _, m := range u.leadUp {
			u.play(released, m)
			u.left = u.waitFor(u.name, "the lead-up to the upgrade", m.until)
		}
	}
	for _, u := range all {
		u.pods = c.watchPods(u.name, u.left)
	}

	c.command(present, "install")
	must(t, controller.Stop())
	c.startController(present, "--skipper-url="+skipper.SupportURL)

	// Only a new generation shows that the new controller has had a Rollout in hand.
	for _, u := range all {
		u.play(present, move{spec: "revisionHistoryLimit: 9"})
	}
	for _, u := range all {
		u.left.Phase = cmp.Or(u.newPhase, u.left.Phase)
		u.waitFor(u.name, standing(u.left), func(s v1alpha1.RolloutStatus) bool { return standing(s) == standing(u.left) })
		u.eventually(u.servicesHoldNoTemplate)
		u.pods.expectUntouched()
	}
	for _, u := range all {
		if u.slowPods {
			u.held.Release()
		}
		u.play(present, u.finish)
	}
	for _, u := range all {
		u.waitFor(u.name, "v2 to be stable", isReleased)
		u.pods.waitUntilOnly("v2")
	}
	for _, u := range all {
		u.pods.expectNoRestart("v2")
		if tally := u.load.Stop(); tally.Failed > 0 || tally.ByVersion["v1"] == 0 || tally.ByVersion["v2"] == 0 {
			t.Errorf("%s: want answers from both versions and no failure, but got %s", u.name, tally)
		} else {
			t.Logf("%s: %s", u.name, tally)
		}
	}
}

// underWay is a release on a cluster.
type underWay struct {
	cluster
	release
	requests sandbox.Load
	load     *sandbox.RunningLoad
	held     *sandbox.Hold
	// left is the status in which the released controller left it.
	left v1alpha1.RolloutStatus
	pods *podWatch
}

func (c cluster) create(r release, skipper *sandbox.Skipper) *underWay {
	u := &underWay{cluster: c, release: r, requests: sandbox.Load{URL: skipper.URL, Host: r.name + ".test", Rate: 20}}
	base, err := yaml.YAMLToJSONStrict([]byte(baseRollout))
	must(c.T, err)
	rollout, err := jsonpatch.MergePatch(base, u.specPatch(cmp.Or(r.spec, "{}")))
	must(c.T, err)
	documents := slices.Concat([]string{"{apiVersion: v1, kind: Namespace, metadata: {name: " + r.name + "}}"}, r.objects, []string{string(rollout)})
	must(c.T, c.Apply(c.Context(), strings.ReplaceAll("---\n"+strings.Join(documents, "\n---\n"), "HOST", u.requests.Host), r.name))
	if r.throughGateway {
		traefik, err := c.StartTraefik(c.Context(), r.name)
		must(c.T, err)
		u.requests.URL = traefik.URL
	}
	return u
}

// begin waits until v1 answers, and starts the load and the release of v2.
func (u *underWay) begin() {
	u.waitFor(u.name, "health", isHealthy)
	u.eventually(func() error {
		tally, err := sandbox.Load{URL: u.requests.URL, Host: u.requests.Host, Count: 10}.Run(u.Context())
		if err == nil && tally.Failed > 0 {
			return fmt.Errorf("%s: %s", u.name, tally)
		}
		return err
	})
	var err error
	u.load, err = u.requests.Start(u.Context())
	must(u.T, err)
	if u.slowPods {
		u.held = u.Kubelet.Hold(u.name, map[string]string{v1alpha1.VersionLabel: "v2"})
	}

	toV2 := []byte(`[{"op": "add", "path": "/spec/template/metadata/labels/app.kubernetes.io~1version", "value": "v2"},
		{"op": "add", "path": "/spec/template/spec/containers/0/image", "value": "shop:v2"}]`)
	if slices.Contains(u.objects, deployment) {
		// Until it has handed all its pods over, the Deployment would make some of v2 itself.
		u.eventually(func() error {
			scale, err := u.Client.AppsV1().Deployments(u.name).GetScale(u.Context(), "shop", metav1.GetOptions{})
			if err == nil && scale.Status.Replicas > 0 {
				return fmt.Errorf("%s: the Deployment still has pods", u.name)
			}
			return err
		})
		_, err = u.Client.AppsV1().Deployments(u.name).Patch(u.Context(), "shop", types.JSONPatchType, toV2, metav1.PatchOptions{})
	} else {
		_, err = u.ballast.Rollouts(u.name).Patch(u.Context(), "shop", types.JSONPatchType, toV2, metav1.PatchOptions{})
	}
	must(u.T, err)
}

// servicesHoldNoTemplate finds the copy that the released version put on each revision's Service.
func (u *underWay) servicesHoldNoTemplate() error {
	services, err := u.Client.CoreV1().Services(u.name).List(u.Context(), metav1.ListOptions{})
	must(u.T, err)
	for _, service := range services.Items {
		if strings.Contains(fmt.Sprint(service.Annotations), "shop:v") {
			return fmt.Errorf("%s: the Service %s has %v", u.name, service.Name, service.Annotations)
		}
	}
	return nil
}

func (u *underWay) play(v version, m move) {
	u.Helper()
	if m.spec != "" {
		_, err := u.ballast.Rollouts(u.name).Patch(u.Context(), "shop", types.MergePatchType, u.specPatch(m.spec),
			metav1.PatchOptions{FieldValidation: metav1.FieldValidationStrict})
		must(u.T, err)
	}
	if m.command != nil {
		u.command(v, append(m.command, "--namespace="+u.name)...)
	}
}

func (u *underWay) specPatch(spec string) []byte {
	u.Helper()
	content, err := yaml.YAMLToJSONStrict([]byte(spec))
	must(u.T, err)
	return fmt.Appendf(nil, `{"spec": %s}`, content)
}
