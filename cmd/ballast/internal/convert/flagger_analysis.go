package convert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Flagger's own limit and default.
const (
	leastFlaggerInterval = 10 * time.Second
	iterationsWithNoMesh = 10
)

// flaggerAnalysis is the conversion of a Canary's analysis. Its source is that field.
type flaggerAnalysis struct {
	*source
	of       *canary
	interval time.Duration
	queries  []v1alpha1.Metric
	// needsHash says that a query has to be told the new revision.
	needsHash bool
}

func (f *canary) analysis() {
	path, values := "spec.analysis", take[map[string]any](f.source, "spec.analysis")
	if values == nil {
		path, values = "spec.canaryAnalysis", take[map[string]any](f.source, "spec.canaryAnalysis")
	}
	f.drop("spec.canaryAnalysis", "analysis takes its place")
	a := &flaggerAnalysis{source: f.open(f.document, path+".", values), of: f}
	if skipped := take[bool](f.source, "spec.skipAnalysis"); values == nil {
		return
	} else if skipped {
		a.discard("skipAnalysis is set")
		return
	}
	interval, err := time.ParseDuration(cmp.Or(a.text("interval"), "1m"))
	if err != nil {
		a.fail("interval", err)
	}
	a.interval = max(interval, leastFlaggerInterval)
	a.metrics()
	a.steps()
	a.affinity()
	a.configuration()
	a.drop("alerts", "Ballast reports through events and metrics")
	a.drop("stepWeightPromotion", "the new revision itself becomes stable, so there is no way back to a primary to pace")
	a.drop("primaryReadyThreshold", "a weight waits for all the pods that it needs, unless you set minReadyPercent")
	a.drop("canaryReadyThreshold", "a weight waits for all the pods that it needs, unless you set minReadyPercent")
	for _, name := range slices.Sorted(maps.Keys(a.rest)) {
		if !empty(a.rest[name]) {
			a.weaken(name, "convert does not know this field, so the release goes on without it")
		}
	}
	clear(a.rest)
}

func (a *flaggerAnalysis) steps() {
	gates := a.gates()
	var steps []v1alpha1.CanaryStep
	gate := func(kind string) {
		if gates[kind] {
			steps = append(steps, v1alpha1.CanaryStep{Pause: &v1alpha1.Pause{}})
		}
	}
	gate("confirm-rollout")
	weightsField := "stepWeights"
	if a.rest["stepWeight"] != nil {
		weightsField = "stepWeight"
	}
	iterations, weights := take[int](a.source, "iterations"), a.weights()
	if iterations <= 0 && a.of.provider == "kubernetes" {
		iterations = iterationsWithNoMesh
	}
	if iterations > 0 {
		steps = append(steps, a.trial()...)
		a.background(len(steps))
		steps = append(steps, a.hold(iterations))
	} else {
		steps = append(steps, a.mirrorFirst()...)
		a.drop("match", "it does nothing without iterations")
		if len(weights) > 0 && !a.of.routed {
			a.weaken(weightsField, "without a router a weight is a share of the pods, so the new revision may get far more than %v%%; %s", weights[0], addARouter)
		}
		a.background(len(steps))
		for i, weight := range weights {
			gate("confirm-traffic-increase")
			steps = append(steps, v1alpha1.CanaryStep{SetWeight: &weight}, a.hold(1))
			if i == 0 {
				a.background(len(steps) - 1)
			}
		}
	}
	gate("confirm-promotion")
	a.of.rollout.put("spec.strategy.canary.steps", steps)
}

const addARouter = "convert the Canary together with an Ingress for Skipper, or add trafficRouting to the result"

// hold stands for a number of Flagger's intervals. Flagger moves on only after one in which its metrics passed,
// which a pause beside a background analysis would not ensure.
func (a *flaggerAnalysis) hold(intervals int) v1alpha1.CanaryStep {
	if len(a.queries) > 0 {
		return v1alpha1.CanaryStep{Analysis: a.request(v1alpha1.Argument{Name: passesArgument, Value: new(fmt.Sprint(intervals))})}
	}
	return v1alpha1.CanaryStep{Pause: &v1alpha1.Pause{Duration: ptr.To(intstr.FromString(view.Duration(a.interval * time.Duration(intervals))))}}
}

// gates returns the types of the webhooks that ask for approval. They become pauses.
func (a *flaggerAnalysis) gates() map[string]bool {
	gates := map[string]bool{}
	for _, hook := range a.items("webhooks") {
		switch kind := cmp.Or(hook.text("type"), "rollout"); kind {
		case "confirm-rollout", "confirm-traffic-increase", "confirm-promotion":
			gates[kind] = true
			hook.discard("a pause stands for it, which ballast promote passes")
		case "event", "post-rollout":
			hook.discard("it decides nothing, and Ballast reports through events and metrics")
		case "rollback":
			hook.lose("nothing will ask %s whether to roll back; have it run ballast abort", hook.text("name"))
		default:
			hook.lose("the %s hook %s will not be called, so it cannot stop a release or send it requests; an analysis step with a web or job metric can make the call", kind, hook.text("name"))
		}
	}
	return gates
}

// weights follows Flagger, which adds stepWeight until it has reached or passed maxWeight.
func (a *flaggerAnalysis) weights() []float64 {
	step, limit := take[int](a.source, "stepWeight"), take[int](a.source, "maxWeight")
	if step <= 0 {
		return take[[]float64](a.source, "stepWeights")
	}
	a.drop("stepWeights", "stepWeight takes its place")
	var weights []float64
	for weight := 0; weight < min(cmp.Or(limit, 100), 100); weight += step {
		weights = append(weights, float64(min(weight+step, 100)))
	}
	return weights
}

func (a *flaggerAnalysis) affinity() {
	if a.of.routed && !a.of.byNginx && a.text("sessionAffinity.cookieName") != "" {
		a.of.rollout.put("spec.stickiness", traffic.Stickiness{
			Enabled: true, DurationSeconds: cmp.Or(take[int32](a.source, "sessionAffinity.maxAge"), 86400),
		})
		a.note("sessionAffinity", "became stickiness, which names its own cookie")
	}
	a.drop("sessionAffinity", "stickiness needs Skipper, and chooses its cookie's attributes")
}

// configuration is about the gate that Flagger gives every ConfigMap and Secret of the pods without being asked.
func (a *flaggerAnalysis) configuration() {
	if hasKey(a.of.rollout.spec()["template"], "configMap", "configMapRef", "configMapKeyRef", "secret", "secretRef", "secretKeyRef") {
		a.of.weaken("spec.targetRef", "Flagger releases an edit of the pods' ConfigMaps and Secrets through the analysis, and Ballast lets it reach all pods unchecked; "+
			"give each version a new name, or put a ConfigMap inline in configurationResources")
	}
}

// hasKey reports whether a decoded value has one of some keys, at any depth.
func hasKey(value any, keys ...string) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return hasKey(item, keys...) })
	case map[string]any:
		for key, inner := range value {
			if slices.Contains(keys, key) || hasKey(inner, keys...) {
				return true
			}
		}
	}
	return false
}
