package dashboard

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/controller/model"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	routed     = "ingress: {hosts: [shop.example.org], backendPort: 8080}\n"
	twoPauses  = "strategy: {canary: {steps: [{setWeight: 10}, {pause: {}}, {setWeight: 30}, {pause: {duration: 1m}}, {setWeight: 50}, {pause: {}}]}}\n"
	inBatches  = "strategy: {batches: {rolloutBatches: [{replicas: 1}, {replicas: 2}, {}], batchPartition: 1}}\n"
	autoscaled = "autoscaler: {minReplicas: 20, maxReplicas: 40, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}"
)

// Each walk begins once shop:v2 has been applied over shop:v1.
func TestAQuestionPromisesWhatTheControllerThenDoes(t *testing.T) {
	for name, test := range map[string]struct{ fields, moves string }{
		"steps":                     {routed + twoPauses, "promote, abort, retry, promote-full, rollback, retry, promote, promote"},
		"no router":                 {twoPauses, "promote, abort, retry, promote, promote"},
		"by hand":                   {routed + twoPauses, "promote, set-weight 2 20, hand-back, set-weight 1 30, hand-back, set-weight 1 0"},
		"by hand, with no steps":    {routed, "set-weight 1 20, apply shop:v3, set-weight 3 30, abort, retry, hand-back"},
		"by hand, under a Freeze":   {routed, "freeze, set-weight 1 70, pass-freeze"},
		"two holds":                 {routed + twoPauses, "promote, pause, apply shop:v3, freeze, pass-freeze, resume"},
		"two holds, resumed first":  {routed + twoPauses, "promote, pause, apply shop:v3, freeze, resume, pass-freeze"},
		"handed back in a hold":     {routed + twoPauses, "set-weight 2 70, pause, hand-back, resume"},
		"spec.traffic is invalid":   {routed, "apply shop:v1, set-weight 3 100, rollback, apply shop:v4, hand-back"},
		"a rollback window":         {routed + twoPauses + "rollbackWindow: {revisions: 3}", "promote-full, pause, apply shop:v1, resume"},
		"a guard":                   {routed + twoPauses + "guard: {}", "promote, abort, retry"},
		"a guard, and no split":     {routed + "guard: {}\nstrategy: {canary: {steps: [{pause: {}}, {setWeight: 100}, {pause: {}}]}}", "promote, promote"},
		"blue-green":                {routed + "strategy: {blueGreen: {autoPromotionEnabled: false}}", "abort, retry, promote"},
		"batches":                   {routed + inBatches, "abort, retry"},
		"batches and an autoscaler": {routed + inBatches + autoscaled, "abort, retry"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWalk(t, test.fields)
			for move := range strings.SplitSeq(test.moves, ", ") {
				w.move(move)
			}
		})
	}
}

func TestARevisionThatSpecTrafficMayNotNameHasNoFieldForItsWeight(t *testing.T) {
	w := newWalk(t, routed+"strategy: {canary: {scaleDownDelaySeconds: 3600, abortScaleDownDelaySeconds: 3600, steps: [{setWeight: 10}, {pause: {}}]}}")
	for move := range strings.SplitSeq("abort, apply shop:v3, promote, rollback, apply shop:v4, apply shop:v5", ", ") {
		w.move(move)
	}
	page := start(t, inMemory("prod", w.Rollout())).await(shopPath, "Set weight of rev 5")
	var got []string
	for _, field := range regexp.MustCompile(`Set weight of rev (\d)`).FindAllStringSubmatch(page, -1) {
		got = append(got, field[1])
	}
	if !slices.Equal(got, []string{"5", "4", "1"}) || strings.Count(page, ">withdrawn<") != 2 {
		t.Errorf("revisions %v have a field, though 2 was aborted and 3 rolled back:\n%s", got, page)
	}
}

// walk is a person who tries things on one Rollout.
type walk struct {
	t *testing.T
	*model.Cluster
	done []string
}

func newWalk(t *testing.T, fields string) *walk {
	r := &v1alpha1.Rollout{ObjectMeta: metav1.ObjectMeta{Namespace: "store", Name: "shop"}}
	if err := yaml.UnmarshalStrict([]byte(`
replicas: 10
selector: {matchLabels: {app: shop}}
template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: app, image: "shop:v1", ports: [{containerPort: 8080}]}]}}
`+fields), &r.Spec); err != nil {
		t.Fatal(err)
	}
	w := &walk{t: t, Cluster: model.New(r, spec.Options{})}
	w.Verifies, w.RequestsPerSecond = true, 1000
	if w.Run(time.Minute); w.Rollout().Status.Phase != v1alpha1.Healthy {
		t.Fatal(w.Rollout().Status.Message)
	}
	w.move("apply shop:v2")
	return w
}

func (w *walk) shown() *rollout { return newRollout("prod", w.Rollout().DeepCopy()) }

// move is "pause", "freeze", "apply IMAGE", "set-weight REVISION WEIGHT" or a button.
func (w *walk) move(move string) {
	w.done = append(w.done, move)
	switch words := strings.Fields(move); words[0] {
	case "pause":
		w.Edit(func(r *v1alpha1.Rollout) { r.Spec.Paused = true })
	case "freeze":
		w.Put(kinds.Freeze, &v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Name: "year-end", UID: "year-end"}, Spec: v1alpha1.FreezeSpec{Reason: "stocktaking"}})
	case "apply":
		w.Edit(func(r *v1alpha1.Rollout) { r.Spec.Template.Spec.Containers[0].Image = words[1] })
	default:
		w.press(words[0], words[1:]...)
	}
	w.Run(10 * time.Second)
}

func (w *walk) press(name string, fields ...string) {
	before := w.shown()
	form := ordered(name, before.Rollout, "to", before.Status.PreviousStableRS)
	if len(fields) > 0 {
		form = ordered(name, before.Rollout, "revision", w.hashOf(before, "rev "+fields[0]), "weight", fields[1])
	}
	o, err := readOrder(before.key, form)
	if err != nil || !o.action.canAct(before) {
		w.t.Fatalf("after %q, that is not offered: %v", w.done, err)
	}
	question, err := o.action.foresee(before, o)
	if err != nil {
		w.t.Fatalf("after %q: %v", w.done, err)
	}
	w.Edit(func(r *v1alpha1.Rollout) { w.send(r, o) })
	w.Run(2 * time.Minute)
	if broken := w.brokenPromise(question, before, w.shown()); broken != "" {
		w.t.Fatalf("after %s\nit asked: %s\nbut %s (%s)", strings.Join(w.done, ", "), question, broken, w.shown().Message)
	}
}

// hashOf takes any name that it does not know, such as "it", for the latest revision.
func (w *walk) hashOf(shown *rollout, name string) string {
	for _, rev := range shown.revisions {
		if rev.Name() == name {
			return rev.Hash
		}
	}
	return w.Rollout().Status.CurrentPodHash
}

// send writes what the package command would.
func (w *walk) send(r *v1alpha1.Rollout, o order) {
	switch verb := v1alpha1.Verb(o.action.Name); verb {
	case v1alpha1.VerbResume:
		r.Spec.Paused = false
	case v1alpha1.VerbHandBack:
		r.Spec.Traffic = nil
	case "set-weight":
		split, _ := command.SplitFor(r, o.revision, o.weight) // the question has met any error
		r.Spec.Traffic = nil
		for _, live := range r.Status.Traffic {
			if weight, ok := split[live.PodTemplateHash]; ok {
				r.Spec.Traffic = append(r.Spec.Traffic, v1alpha1.TrafficTarget{Revision: intstr.FromString(live.PodTemplateHash), Weight: weight.Percent()})
			}
		}
	default:
		r.Status.Command = &v1alpha1.Command{ID: strconv.Itoa(len(w.done)), Verb: verb, Reason: "to see"}
		if o.action == rollback {
			r.Status.Command.To = o.revision
		}
		if verb == v1alpha1.VerbRetry && len(view.Compiled(r)) > 0 {
			r.Spec.Traffic = nil
		}
	}
}

var saysItWaits = regexp.MustCompile(`waits (until the release is no longer held|for its end)`)

var promise = regexp.MustCompile(`(rev \d+|it)(?: \([^)]*\))? (?:gets|has|has the other|stays at|goes from [\d.]+% to) ((?:[\d.]+%, then )*[\d.]+%)(,? and becomes stable)?`)

// brokenPromise returns what has not come as the question said, or "".
func (w *walk) brokenPromise(question string, before, after *rollout) string {
	if last := len(after.Status.Commands) - 1; last >= 0 && after.Status.Commands[last].Refusal != "" && after.sight.lastCommand != before.sight.lastCommand {
		return "it was refused: " + after.Status.Commands[last].Refusal
	}
	if saysItWaits.MatchString(question) && (after.Spec.Paused || after.held()) {
		if !after.lastSwitch.Equal(before.lastSwitch) {
			return "the weights have moved"
		}
		return ""
	}
	if asItWas, instead, ok := strings.Cut(question, "If another template"); ok {
		if question = asItWas; after.Status.CurrentPodHash != before.Status.CurrentPodHash {
			question = instead
		}
	}
	if strings.Contains(question, "only what spec.traffic gives") || strings.Contains(question, "may skip the steps") && after.Status.CurrentPodHash == after.Status.StableRS {
		return ""
	}
	promises := promise.FindAllStringSubmatch(question, -1)
	if len(promises) == 0 {
		return "that names no weight"
	}
	for _, p := range promises {
		hash := w.hashOf(before, p[1])
		weights := []string{view.Percent(before.weightOf(hash))}
		for _, past := range after.Status.History {
			for _, change := range past.Weights {
				if change.PodTemplateHash == hash && past.Time.After(before.lastSwitch) {
					weights = append(weights, view.Percent(change.After))
				}
			}
		}
		// Weights may stop in between, as they rise with the ready pods.
		stops, rest := strings.Split(p[2], ", then "), weights
		for _, stop := range stops {
			rest = rest[max(0, slices.Index(rest, stop)):]
			if rest[0] != stop || view.Percent(after.weightOf(hash)) != stops[len(stops)-1] {
				return fmt.Sprintf("%s has had %v", p[1], weights)
			}
		}
		if p[3] != "" && after.Status.StableRS != hash {
			return p[1] + " is not stable"
		}
	}
	if strings.Contains(question, "waits there") && !after.underWay() {
		return "it does not wait"
	}
	return ""
}
