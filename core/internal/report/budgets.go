package report

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
)

// hollowBudgets names the disruption budgets that idle pods satisfy. With minAvailable: 2 and a preview of 3 pods, a node
// drain may evict every pod that serves. maxUnavailable counts from all pods, so it lets no more go than it says.
func hollowBudgets(o *observe.Observed) (texts []string) {
	serving := o.Revisions.Newest(func(r *observe.Revision) bool { return r.Weight > 0 })
	for _, budget := range o.Budgets {
		selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
		counts := func(r *observe.Revision) bool {
			return r.ReplicaSet != nil && selector.Matches(labels.Set(r.ReplicaSet.Spec.Template.Labels))
		}
		if err != nil || budget.Spec.MinAvailable == nil || serving == nil || !counts(serving) {
			continue
		}
		if idle := o.Revisions.Newest(func(r *observe.Revision) bool { return r.Weight == 0 && r.Ready > 0 && counts(r) }); idle != nil {
			texts = append(texts, fmt.Sprintf("the PodDisruptionBudget %s counts the idle pods of %s, so it lets those that serve be evicted: "+
				"give it maxUnavailable in place of minAvailable", budget.Name, idle.Name))
		}
	}
	return texts
}
