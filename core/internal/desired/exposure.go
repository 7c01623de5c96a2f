package desired

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/release"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// exposure is who is to get requests. Sizes follow from it.
type exposure struct {
	source  source
	cause   string
	weights map[*observe.Revision]traffic.Weight
	routes  []traffic.ManagedRoute
	// experiment has the temporary revisions of the current step.
	experiment []member
	// steps is what the steps ask for, before any limit.
	steps stepSum
}

// source says what sets the weights.
type source int

const (
	allForOne source = iota
	bySteps
	byHand
	// frozen is spec.traffic during a hold.
	frozen
)

// member is one revision of an experiment.
type member struct {
	*observe.Revision
	replicas *int32
}

func requested(o *observe.Observed, position *release.Position) exposure {
	switch {
	case position.RolledBackFrom != "":
		return allFor(cmp.Or(o.Detour(), o.Stable, o.Latest), "rollback")
	case position.Abort.Active:
		return allFor(o.Stable, "abort")
	case position.ManualTraffic:
		return fromTraffic(o, position)
	case o.Stable == nil:
		return allFor(o.Latest, "first revision")
	case o.Stable == o.Latest:
		return allFor(o.Latest, "return to stable")
	}
	return fromSteps(o, position)
}

func allFor(r *observe.Revision, cause string) exposure {
	return exposure{source: allForOne, cause: cause, weights: map[*observe.Revision]traffic.Weight{r: traffic.Full}}
}

func fromTraffic(o *observe.Observed, position *release.Position) exposure {
	shares := map[string]float64{}
	for _, target := range o.Spec.Traffic {
		if r := o.Lookup(target.Revision.String()); r != nil { // an unknown one is a hold
			shares[r.Hash] += target.Weight / float64(len(o.Spec.Traffic)) // so that the sum stays finite
		}
	}
	e := exposure{source: byHand, cause: "spec.traffic", weights: map[*observe.Revision]traffic.Weight{}}
	for hash, weight := range traffic.Normalize(shares) {
		e.weights[o.Revisions.ByHash(hash)] = weight
	}
	// A retry starts at the first step: 75% that were set by hand before the abort do not come back with it.
	if position.TrafficPredatesRetry && o.Releasing() && len(o.Steps) > 0 {
		first := min(e.weights[o.Latest], addUp(o, position).weight)
		e.weights = map[*observe.Revision]traffic.Weight{o.Latest: first, o.Stable: traffic.Full - first}
	}
	return e
}

// fromSteps gives the latest revision its step's weight, an experiment its own out of what is left, and stable the rest.
func fromSteps(o *observe.Observed, position *release.Position) exposure {
	sum := addUp(o, position)
	weight := max(sum.weight, min(traffic.FromPercent(position.HandoverWeight), traffic.Full))
	e := exposure{source: bySteps, cause: sum.cause, routes: sum.routes, steps: sum, weights: map[*observe.Revision]traffic.Weight{o.Latest: weight}}
	left := traffic.Full - weight
	// Once the step is over nothing asks for its revisions, so they drain and go.
	if step := position.CurrentStep(); step != nil && step.Kind == spec.ExperimentStep {
		for _, template := range step.Experiment.Templates {
			if r := o.ExperimentRevision(position.ExperimentID(template), template); r != nil {
				e.experiment = append(e.experiment, member{r, template.Replicas})
				if o.Demand.Pods > 0 { // scaled to zero, it is not started
					e.weights[r] = min(left, spec.StepWeight(o.Spec.Strategy.Canary, ptr.Deref(template.Weight, 0)))
					left -= e.weights[r]
				}
			}
		}
	}
	e.weights[o.Stable] = left
	return e
}

// stepSum is what the steps up to one of them come to: the last weight, the last scale, and the routes.
type stepSum struct {
	weight traffic.Weight
	// step is the index of the one that set the weight, if any has.
	step   *int
	cause  string
	batch  *spec.BatchSize
	scale  spec.Scale
	routes []traffic.ManagedRoute
}

// addUp stays at the last split, in place of 100%, until every check has passed the revision.
func addUp(o *observe.Observed, position *release.Position) stepSum {
	sum, index := stepSum{cause: "new revision"}, position.Step
	split := stepSum{weight: spec.OwnSplit, cause: spec.OwnSplitCause}
	for i, step := range o.Steps[:min(index+1, len(o.Steps))] {
		if step.Kind == spec.WeightStep {
			sum.weight, sum.batch, sum.step = step.Weight, step.BatchSize, &i
		}
		if step.Kind == spec.WeightStep && 0 < step.Weight && step.Weight < traffic.Full {
			split = sum
		}
		if step.Scale != nil {
			sum.scale = *step.Scale
		}
		if step.Kind == spec.RouteStep {
			sum.routes = withRoute(sum.routes, *step.Route)
		}
	}
	switch finishing := index == len(o.Steps); {
	case position.KeepsSplit() && (finishing || sum.weight == traffic.Full):
		sum.weight, sum.batch, sum.step, sum.cause = split.weight, split.batch, split.step, split.cause
		// A follower that was on its way to 100% has stopped at its leader's weight. It is measured there, or it would swing between the two.
		if asked := o.Latest.Asked(); o.Spec.Follows != nil && asked > sum.weight && position.Attempt == o.Stored.Attempt && !o.Stored.ManualTraffic {
			sum.weight, sum.batch = asked, nil
		}
	case finishing:
		return stepSum{weight: traffic.Full, cause: "promotion", batch: sum.batch}
	}
	if sum.step != nil {
		sum.cause = spec.DescribeStep(o.Spec.RolloutSpec, o.Steps, *sum.step)
	}
	return sum
}

// withRoute adds a route, replaces the one of that name, or removes it if it matches nothing.
func withRoute(routes []traffic.ManagedRoute, route traffic.ManagedRoute) []traffic.ManagedRoute {
	routes = slices.DeleteFunc(routes, func(earlier traffic.ManagedRoute) bool { return earlier.Name() == route.Name() })
	if (route.Header != nil && len(route.Header.Match) > 0) || (route.Mirror != nil && len(route.Mirror.Match) > 0) {
		routes = append(routes, route)
	}
	return routes
}
