package e2e

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// restore makes the Rollout anew from its spec, beside children that have no owner, as a backup tool does.
func (r *rollout) restore() {
	r.Helper()
	saved := r.object("rollouts", r.name)
	r.must(r.objects("rollouts").Delete(r.ctx, r.name, metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationOrphan)}))
	r.waitForNames("rollouts")
	saved.Object["metadata"] = map[string]any{"name": r.name}
	delete(saved.Object, "status")
	_, err := r.objects("rollouts").Create(r.ctx, saved, metav1.CreateOptions{})
	r.must(err)
}

func TestARestoreKeepsPodsAndVerdicts(t *testing.T) {
	onBothRouteKinds(t, func(e *env, route string) {
		r := e.rollout(route, steps(weight(50), hold))
		load, pods := r.startLoad(), podNames(r.pods("v1"))
		r.setImage("v2")
		r.waitForPause(1)

		r.restore()
		r.waitForPause(1)
		r.expectShares(shares{"v1": 50, "v2": 50})

		r.abort()
		r.waitForSizes(sizes{"v1": 2})
		r.waitForShares(sandbox.Load{}, shares{"v1": 100})
		answers := load.answeredBy("v2")
		r.restore()
		r.waitForMessage("aborted: by request")
		r.expectShares(shares{"v1": 100})
		if now := podNames(r.pods("v1")); !slices.Equal(now, pods) || load.answeredBy("v2") > answers {
			e.Errorf("the pods %v became %v, and the aborted revision answered %d requests", pods, now, load.answeredBy("v2")-answers)
		}

		// Only what has been adopted goes with it.
		load.stop()
		e.delete("rollouts", r.name)
		for _, resource := range []string{"replicasets", "services", "ingresses", "routegroups"} {
			e.waitForNames(resource)
		}
	})
}
