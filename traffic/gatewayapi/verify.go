package gatewayapi

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

var _ traffic.Verifier = router{}

// Verified reports whether the gateways have seen the routes as Write left them, and serve all of them.
func (r router) Verified(_ context.Context, store k8s.Store, _ traffic.Plan, _ time.Time) (bool, error) {
	for _, ref := range r.refs() {
		object, err := borrowed.Get(store, Kind, ref.Name)
		if err != nil || object == nil {
			return false, err
		}
		seen, fault := isSeen(object)
		if fault != nil {
			return false, fmt.Errorf("%s %s: %w", Kind.Name, ref.Name, fault)
		}
		if !seen {
			return false, nil
		}
	}
	return true, nil
}

// isSeen waits only for parents that report on the route: some never do. One that refuses it sends it no
// requests, which is an error only if no other accepts it. One that accepts a part of it fails the rest.
func isSeen(route *unstructured.Unstructured) (bool, error) {
	var accepted, behind bool
	var refusal error
	for _, parent := range borrowed.List(borrowed.Child(route.Object, "spec"), "parentRefs") {
		report, name := latestReport(route, parent), borrowed.Text(parent, "name")
		verdict, refs, partial := report["Accepted"], report["ResolvedRefs"], report["PartiallyInvalid"]
		switch {
		// It comes first, because a gateway that falls back to an earlier generation goes on accepting that one.
		case partial.status == metav1.ConditionTrue && !partial.predates(route):
			return false, fmt.Errorf("%s serves only a part of it (%s)", name, partial)
		case verdict.predates(route):
			behind = true
		case verdict.status == metav1.ConditionFalse:
			refusal = fmt.Errorf("it is not accepted by %s (%s)", name, verdict)
		case refs.status == metav1.ConditionFalse && refs.reason != reasonNoEndpoints:
			return false, fmt.Errorf("%s cannot resolve one of its references, and fails the requests for it (%s)", name, refs)
		case verdict.status != "":
			accepted = true
		}
	}
	if refusal != nil && !accepted && !behind {
		return false, refusal
	}
	return !behind, nil
}

// reasonNoEndpoints is Envoy Gateway's for a Service without ready pods. Ballast gives such a Service no weight, and
// has to get past it to replace them.
const reasonNoEndpoints = "EndpointsNotFound"

// condition is one of a parent's. The zero value is one that it does not report.
type condition struct {
	status          metav1.ConditionStatus
	reason, message string
	// generation is 0 if the gateway does not say.
	generation int64
}

func (c condition) predates(route *unstructured.Unstructured) bool {
	return c.generation > 0 && c.generation < route.GetGeneration()
}

func (c condition) String() string {
	return fmt.Sprintf("%s: %q", c.reason, c.message)
}

// latestReport returns a parent's newest conditions by type, since a controller that is gone leaves its own behind.
func latestReport(route *unstructured.Unstructured, parent borrowed.Fields) (latest map[string]condition) {
	for _, status := range borrowed.List(borrowed.Child(route.Object, "status"), "parents") {
		if identify(borrowed.Child(status, "parentRef"), route.GetNamespace()) != identify(parent, route.GetNamespace()) {
			continue
		}
		report := map[string]condition{}
		for _, fields := range borrowed.List(status, "conditions") {
			generation, _ := borrowed.Number(fields, "observedGeneration")
			report[borrowed.Text(fields, "type")] = condition{
				metav1.ConditionStatus(borrowed.Text(fields, "status")), borrowed.Text(fields, "reason"), borrowed.Text(fields, "message"), generation,
			}
		}
		if latest == nil || report["Accepted"].generation > latest["Accepted"].generation {
			latest = report
		}
	}
	return latest
}

func identify(parent borrowed.Fields, namespace string) [3]string {
	return [3]string{cmp.Or(borrowed.Text(parent, "namespace"), namespace), borrowed.Text(parent, "name"), borrowed.Text(parent, "sectionName")}
}
