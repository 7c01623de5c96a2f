package metrics

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/kube"
	"github.com/ballast-rollouts/ballast/controller/internal/pass"
	"github.com/ballast-rollouts/ballast/core/event"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

type cluster struct {
	rollouts []*v1alpha1.Rollout
	sets     map[string]*appsv1.ReplicaSet
	routes   []pass.RevisionRoute
}

func (c *cluster) Rollouts() []*v1alpha1.Rollout                           { return c.rollouts }
func (c *cluster) Owns(rollout *v1alpha1.Rollout) bool                     { return kube.ControllerOf(rollout) == "" }
func (c *cluster) ReplicaSet(name types.NamespacedName) *appsv1.ReplicaSet { return c.sets[name.Name] }
func (c *cluster) Routes(types.NamespacedName) []pass.RevisionRoute        { return c.routes }
func (c *cluster) Freezes() []*v1alpha1.Freeze                             { return nil }

// start returns the collector, and a function that scrapes it into w.
func (c *cluster) start(t testing.TB) (*Rollouts, func(w io.Writer)) {
	registry := prometheus.NewRegistry()
	collector := NewRollouts(registry, c)
	registry.MustRegister(collector)
	return collector, func(w io.Writer) {
		families, err := registry.Gather()
		if err != nil {
			t.Fatal(err)
		}
		for _, family := range families {
			_, _ = expfmt.MetricFamilyToText(w, family)
		}
	}
}

// lines returns the samples that contain a text, without the labels that name the Rollout.
func lines(scrape func(io.Writer), text string) (found []string) {
	var page strings.Builder
	scrape(&page)
	short := strings.NewReplacer(`namespace="team",`, "", `,rollout="shop"`, "", `rollout="shop",`, "").Replace(page.String())
	for line := range strings.Lines(short) {
		if !strings.HasPrefix(line, "#") && strings.Contains(line, text) {
			found = append(found, strings.TrimSpace(line))
		}
	}
	return found
}

func expectLines(t *testing.T, scrape func(io.Writer), text string, want ...string) {
	t.Helper()
	if got := lines(scrape, text); !slices.Equal(got, want) {
		t.Errorf("%s:\n got %s\nwant %s", text, strings.Join(got, "\n     "), strings.Join(want, "\n     "))
	}
}

func atRest(name string) *v1alpha1.Rollout {
	return &v1alpha1.Rollout{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: name},
		Status: v1alpha1.RolloutStatus{
			Phase: v1alpha1.Healthy, StableRS: "a", CurrentPodHash: "a",
			Traffic:  []v1alpha1.RevisionTraffic{{Revision: 1, PodTemplateHash: "a", Weight: 100, DesiredWeight: 100, Replicas: 2, ReadyReplicas: 2}},
			Releases: []v1alpha1.Release{{Revision: 1, PodTemplateHash: "a", Version: "v1", Images: []string{"shop:v1"}, EndedAt: &metav1.Time{}}},
		},
	}
}

// failCanary adds 4 s at 25% to status, as revision 2 with the hash b, and puts stable's template back.
func failCanary(rollout *v1alpha1.Rollout, collector *Rollouts) {
	status, byGuard := &rollout.Status, v1alpha1.Origin{By: v1alpha1.ByGuard}
	move := func(cause string, origin v1alpha1.Origin, before, after float64) {
		status.History = append(status.History, v1alpha1.TrafficSwitch{Time: metav1.NowMicro(), Cause: cause, Origin: origin, Weights: []v1alpha1.WeightChange{
			{Revision: 1, PodTemplateHash: "a", Before: 100 - before, After: 100 - after}, {Revision: 2, PodTemplateHash: "b", Before: before, After: after},
		}})
		collector.Record(rollout, []event.Event{{Reason: event.TrafficSwitched}}, nil)
	}
	move("step 1/2", v1alpha1.Origin{By: v1alpha1.ByPerson, User: "a\"} 1\nb"}, 0, 25)
	time.Sleep(4 * time.Second)
	move("abort", byGuard, 25, 0)
	status.Releases = append(status.Releases, v1alpha1.Release{
		Revision: 2, PodTemplateHash: "b", Images: []string{"shop:v2", "proxy:1"}, Outcome: v1alpha1.Aborted, Ended: byGuard, EndedAt: new(metav1.Now()),
	})
	status.Guard = &v1alpha1.GuardStatus{Verdict: v1alpha1.GuardFailed, Canary: v1alpha1.GuardSide{Requests: 9, Errors: 8}}
	collector.Record(rollout, nil, []event.Notification{
		{Type: v1alpha1.ReleaseAborted, Data: event.Data{Revision: event.Revision{Hash: "b"}, Origin: byGuard, Guard: &event.Evidence{}}},
	})
	status.Guard = nil
}

func TestAWithdrawnRevisionLingersAndThenGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{rollouts: []*v1alpha1.Rollout{atRest("shop")}}
		collector, scrape := c.start(t)
		before := lines(scrape, "")
		expectLines(t, scrape, `"guard"`, `ballast_aborts_total{cause="guard"} 0`, `ballast_switches_total{cause="guard"} 0`)

		failCanary(c.rollouts[0], collector)
		c.routes = []pass.RevisionRoute{{Route: "r1", Revision: "b", Via: "weight", Until: time.Now()}}
		time.Sleep(pass.Linger - 5*time.Second)
		_, successor := c.start(t)
		for _, scrape := range []func(io.Writer){scrape, successor} {
			expectLines(t, scrape, "peak", `ballast_revision_peak_weight{revision="a"} 100`, `ballast_revision_peak_weight{revision="b"} 25`)
			expectLines(t, scrape, "revision_weight", `ballast_revision_weight{revision="a"} 100`, `ballast_revision_weight{revision="b"} 0`)
			expectLines(t, scrape, `number="2"`, `ballast_revision_info{image="shop:v2, proxy:1",number="2",revision="b",version=""} 1`)
			expectLines(t, scrape, "switch_time",
				`ballast_switch_time_seconds{action="abort",at="2000-01-01T00:00:04Z",cause="guard",user="",weights="rev 1 v1: 75% to 100%, rev 2: 25% to 0%"} 9.46684804e+08`,
				`ballast_switch_time_seconds{action="step 1/2",at="2000-01-01T00:00:00Z",cause="person",user="a\"} 1\nb",weights="rev 1 v1: 100% to 75%, rev 2: 0% to 25%"} 9.466848e+08`)
			expectLines(t, scrape, "release_end", `ballast_release_end_time_seconds{at="2000-01-01T00:00:04Z",cause="guard",outcome="Aborted",revision="b",user=""} 9.46684804e+08`)
		}
		expectLines(t, scrape, `_total{cause="guard"`, `ballast_aborts_total{cause="guard"} 1`, `ballast_switches_total{cause="guard"} 1`)
		expectLines(t, scrape, "guard_errors", `ballast_guard_errors{revision="b",side="canary"} 8`, `ballast_guard_errors{revision="b",side="stable"} 0`)
		expectLines(t, scrape, "route_", `ballast_revision_route_end_time_seconds{revision="b",route="r1",via="weight"} 9.46684804e+08`)

		time.Sleep(5 * time.Second)
		expectLines(t, scrape, `revision="b"`)
		if after := lines(scrape, ""); len(after) != len(before) {
			t.Errorf("at rest the series were %q, and now are %q", before, after)
		}
	})
}

func TestARevisionWithoutAReleaseIsDescribedByItsReplicaSet(t *testing.T) {
	set := &appsv1.ReplicaSet{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1alpha1.VersionLabel: "v0"}}}
	set.Spec.Template.Spec.Containers = []corev1.Container{{Image: "shop:v0"}}
	c := &cluster{rollouts: []*v1alpha1.Rollout{atRest("shop")}, sets: map[string]*appsv1.ReplicaSet{"shop-a": set}}
	c.rollouts[0].Status.Releases = nil
	_, scrape := c.start(t)
	expectLines(t, scrape, "_info", `ballast_revision_info{image="shop:v0",number="1",revision="a",version="v0"} 1`)
}

func TestWhatAPauseWaitsFor(t *testing.T) {
	step := func(r *v1alpha1.Rollout) {
		r.Status.PauseConditions = []v1alpha1.PauseCondition{{Reason: v1alpha1.CanaryPauseStep, StartTime: metav1.NewMicroTime(time.Unix(200, 0))}}
	}
	for name, test := range map[string]struct {
		reason string
		change func(*v1alpha1.Rollout)
		want   string
	}{
		"a timed pause":       {"RolloutPaused", step, `"time"} 200`},
		"a pause with no end": {"RolloutPaused", func(r *v1alpha1.Rollout) { step(r); r.Status.LastWaitedAt = r.Status.Position() }, `"person"} 200`},
		"paused by hand in a timed pause": {"RolloutPaused", func(r *v1alpha1.Rollout) {
			step(r)
			r.Spec.Paused, r.Status.Commands = true, []v1alpha1.Command{{Time: new(metav1.NewMicroTime(time.Unix(300, 0)))}}
		}, `"person"} 300`},
		"a split by hand":      {v1alpha1.ReasonHeldByTraffic, func(*v1alpha1.Rollout) {}, `"person"} 100`},
		"a follower":           {v1alpha1.ReasonBehindLeader, func(*v1alpha1.Rollout) {}, `"leader"} 100`},
		"a Freeze with an end": {v1alpha1.ReasonFrozen, func(r *v1alpha1.Rollout) { r.Status.Freeze = &v1alpha1.RolloutFreeze{Until: &metav1.Time{}} }, `"time"} 100`},
		"a Freeze with no end": {v1alpha1.ReasonFrozen, func(r *v1alpha1.Rollout) { step(r); r.Status.Freeze = &v1alpha1.RolloutFreeze{} }, `"person"} 200`},
	} {
		t.Run(name, func(t *testing.T) {
			rollout := atRest("shop")
			rollout.Status.Phase = v1alpha1.Paused
			rollout.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionPaused, Reason: test.reason, LastTransitionTime: metav1.Unix(100, 0)}}
			test.change(rollout)
			_, scrape := (&cluster{rollouts: []*v1alpha1.Rollout{rollout}}).start(t)
			expectLines(t, scrape, "pause_start", "ballast_rollout_pause_start_time_seconds{waits_for="+test.want)
		})
	}
}

func BenchmarkScrapeOf10000AtRest(b *testing.B) {
	c := &cluster{}
	for i := range 10_000 {
		c.rollouts = append(c.rollouts, atRest(fmt.Sprint("shop-", i)))
	}
	_, scrape := c.start(b)
	b.ReportAllocs()
	for b.Loop() {
		scrape(io.Discard)
	}
}
