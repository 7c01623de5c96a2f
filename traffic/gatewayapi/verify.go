package gatewayapi

import (
	"cmp"
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Verified reports whether the gateways have seen the routes as Write left them.
func (r router) Verified(_ context.Context, store k8s.Store, _ traffic.Plan) (bool, error) {
	for _, ref := range r.refs() {
		object, err := borrowed.Get(store, Kind, ref.Name)
		if err != nil || object == nil {
			return false, err
		}
		if seen, err := isSeen(object); !seen {
			return false, err
		}
	}
	return true, nil
}

// isSeen waits only for parents that report on the route: some never do. One that refuses it sends it no
// requests, which is an error only if no other accepts it.
func isSeen(route *unstructured.Unstructured) (bool, error) {
	var accepted bool
	var refusal error
	for _, parent := range borrowed.List(borrowed.Child(route.Object, "spec"), "parentRefs") {
		condition, generation := latestVerdict(route, parent)
		switch {
		case generation == 0:
		case generation < route.GetGeneration():
			return false, nil
		case borrowed.Text(condition, "status") == string(metav1.ConditionFalse):
			refusal = fmt.Errorf("HTTPRoute %s is not accepted by %s (%s: %q)",
				route.GetName(), borrowed.Text(parent, "name"), borrowed.Text(condition, "reason"), borrowed.Text(condition, "message"))
		default:
			accepted = true
		}
	}
	if refusal != nil && !accepted {
		return false, refusal
	}
	return true, nil
}

// latestVerdict returns a parent's newest Accepted condition, since a controller that is gone leaves its own behind.
func latestVerdict(route *unstructured.Unstructured, parent borrowed.Fields) (latest borrowed.Fields, generation int64) {
	for _, status := range borrowed.List(borrowed.Child(route.Object, "status"), "parents") {
		if identify(borrowed.Child(status, "parentRef"), route.GetNamespace()) != identify(parent, route.GetNamespace()) {
			continue
		}
		for _, condition := range borrowed.List(status, "conditions") {
			if observed, _ := borrowed.Number(condition, "observedGeneration"); borrowed.Text(condition, "type") == "Accepted" && observed > generation {
				latest, generation = condition, observed
			}
		}
	}
	return latest, generation
}

func identify(parent borrowed.Fields, namespace string) [3]string {
	return [3]string{cmp.Or(borrowed.Text(parent, "namespace"), namespace), borrowed.Text(parent, "name"), borrowed.Text(parent, "sectionName")}
}
