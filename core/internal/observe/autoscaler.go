package observe

import (
	"cmp"
	"encoding/json"
	"math"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic"
)

// Prescaling is a raised autoscaler minimum. It is stored on the autoscaler, so that the minimum and its reason are one write.
type Prescaling struct {
	// Replicas is what Weight needed when all requests needed Demand pods.
	Replicas int32          `json:"replicas"`
	Weight   traffic.Weight `json:"weight,omitempty"`
	Demand   int32          `json:"demand,omitempty"`
	// RestartFrom is the size before a restart added its pods.
	RestartFrom int32 `json:"restartFrom,omitempty"`
	// Since is when the minimum stopped being needed.
	Since *metav1.MicroTime `json:"since,omitempty"`
}

// Prescaling returns the revision's raised minimum, which is zero if it has none.
func (r *Revision) Prescaling() Prescaling {
	var stored Prescaling
	if r.Autoscaler != nil && json.Unmarshal([]byte(r.Autoscaler.Annotations[names.PrescalingAnnotation]), &stored) != nil {
		return Prescaling{}
	}
	return stored
}

// AutoscalerMinimum is the least pods that the revision's autoscaler, which must exist, leaves it now.
func (r *Revision) AutoscalerMinimum() int32 {
	return ptr.Deref(r.Autoscaler.Spec.MinReplicas, 1)
}

// estimateDemand finds how many pods all requests need. With an autoscaler that is judged from what
// serves now. A revision may have more pods than it needs (its minimum, or a weight that has just left)
// but its autoscaler lets it have no fewer, so the one with the fewest pods per weight is the measure:
// 10 pods at 90% beside 10 at 10% make 12.
func (o *Observed) estimateDemand() Demand {
	d := Demand{Pods: ptr.Deref(o.Spec.Replicas, 1), Most: spec.MaxReplicas, minReadyPercent: ptr.Deref(o.Spec.MinReadyPercent, 100)}
	if o.Spec.Autoscaler == nil {
		d.Pods = cmp.Or(o.KeptReplicas, d.Pods)
		return d
	}
	d.Most = o.Spec.Autoscaler.MaxReplicas
	estimate, largest, serving := int32(math.MaxInt32), int32(0), int32(0)
	for _, r := range o.Revisions {
		if r.Replicas > 0 || r == o.Latest || r == o.Stable {
			d.Most = max(d.Most, o.Settings(r).Bounds.Max)
		}
		if r.Weight > 0 {
			serving += min(r.Replicas, spec.MaxReplicas)
		}
		if r.Weight == 0 || r.Replicas == 0 || (r.Autoscaler == nil && r != o.Stable) {
			continue
		}
		pods, weight := min(r.Replicas, spec.MaxReplicas), r.Weight
		if raised := o.Revisions.CurrentPrescaling(r); pods <= raised.Replicas {
			// These pods were given for a weight, not earned by load. Counting them would compound.
			pods, weight = cmp.Or(raised.RestartFrom, raised.Replicas), max(weight, raised.Weight)
		}
		estimate, largest = min(estimate, CeilDiv(pods*full, int32(weight))), max(largest, pods)
	}
	if largest == 0 { // nothing serves, or only revisions that have no autoscaler
		d.Pods = min(max(cmp.Or(serving, d.Pods), spec.MinReplicas(o.Spec.Autoscaler)), d.Most)
		return d
	}
	// Nor may rounding compound: while no revision has outgrown an earlier estimate, that one stands.
	for _, r := range o.Revisions {
		raised := o.Revisions.CurrentPrescaling(r)
		if r.Weight > 0 && r.Replicas <= max(raised.Replicas, o.Settings(r).Bounds.Min) && largest <= raised.Demand {
			estimate = min(estimate, raised.Demand)
		}
	}
	d.Pods = min(estimate, spec.MaxReplicas)
	return d
}

// keptReplicas is the size that the autoscalers had chosen when they were removed, or 0. The API server gives a
// manifest without replicas a 1, and that is no order to shrink, so the size stays until replicas is anything else.
func (o *Observed) keptReplicas() int32 {
	if o.Spec.Autoscaler != nil || ptr.Deref(o.Applied().Spec.Replicas, 1) != 1 {
		return 0
	}
	keeper := o.keeper()
	stored := keeper.storedSettings()
	kept := stored.KeptReplicas
	if kept == 0 && (stored.Bounds.usable() || keeper.Autoscaler != nil) {
		kept = o.Revisions.sizeOfAutoscalers()
	}
	if kept <= 1 {
		return 0
	}
	return min(kept, spec.MaxReplicas)
}

// sizeOfAutoscalers is the replicas under which no revision loses a pod that its load has earned: 9 pods at 50% make 18.
// Without such pods it is the fewest per weight: 5 pods at 75% beside 5 prescaled ones at 25% make 7.
func (rs Revisions) sizeOfAutoscalers() int32 {
	var earned, fewest int32
	for _, r := range rs {
		if r.Weight == 0 || r.Replicas == 0 {
			continue
		}
		bounds := r.storedSettings().Bounds
		pods := min(CeilDiv(min(r.Replicas, spec.MaxReplicas)*full, int32(r.Weight)), max(bounds.Max, r.Replicas))
		if fewest = min(cmp.Or(fewest, pods), pods); r.Replicas > max(bounds.Min, r.Prescaling().Replicas) {
			earned = max(earned, pods)
		}
	}
	return max(earned, fewest)
}

// CurrentPrescaling leaves out what a minimum was raised for, once the load has outgrown that. A minimum of 2 for
// 100% from a quiet hour says nothing about the demand when it or another revision has since needed 8.
func (rs Revisions) CurrentPrescaling(r *Revision) Prescaling {
	raised := r.Prescaling()
	outgrown := func(other *Revision) bool {
		return other != r && other.Weight > 0 && max(other.Replicas, other.Prescaling().Demand) > raised.Demand
	}
	if raised.Since != nil && (r.Replicas > max(raised.Replicas, raised.Demand) || (r.Weight < raised.Weight && rs.Newest(outgrown) != nil)) {
		raised.Weight, raised.Demand = 0, 0
	}
	return raised
}

// BatchReplicas is the demand at the start of an autoscaled release in batches, or else 0. The estimate follows the weights,
// so they must not follow it: 4 pods at 4/6 make a demand of 7, which makes the batch 5/7, which makes a demand of 6.
func (o *Observed) BatchReplicas() int32 {
	switch stored := o.Stored; {
	case o.Spec.Autoscaler == nil || o.Spec.Strategy.Batches == nil || !o.Routing.Weighted() || !o.Releasing() || stored.Abort:
		return 0
	case stored.BatchReplicas > 0 && stored.CurrentPodHash == o.Latest.Hash:
		return min(stored.BatchReplicas, spec.MaxReplicas)
	}
	return o.Demand.Pods
}
