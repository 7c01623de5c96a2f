package core

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// prescalingAnnotation is on the autoscaler, so that a raised minimum and its reason are one write.
const prescalingAnnotation = "ballast.dev/prescaling"

// prescaling is a raised autoscaler minimum.
type prescaling struct {
	// Replicas is what Weight needed when all requests needed Demand pods.
	Replicas int32          `json:"replicas"`
	Weight   traffic.Weight `json:"weight,omitempty"`
	Demand   int32          `json:"demand,omitempty"`
	// RestartFrom is the size before a restart added its pods.
	RestartFrom int32 `json:"restartFrom,omitempty"`
	// Since is when the minimum stopped being needed.
	Since *metav1.MicroTime `json:"since,omitempty"`
}

func (r *revision) storedPrescaling() prescaling {
	var stored prescaling
	if r.autoscaler != nil && json.Unmarshal([]byte(r.autoscaler.Annotations[prescalingAnnotation]), &stored) != nil {
		return prescaling{}
	}
	return stored
}

func (p *pass) autoscaled(r *revision) bool {
	return p.spec.Autoscaler != nil && !r.wish.explicit
}

func (p *pass) prescales() bool {
	settings := p.spec.Autoscaler.Prescaling
	return settings == nil || ptr.Deref(settings.Enabled, true)
}

func (p *pass) minReplicas() int32 {
	return ptr.Deref(p.spec.Autoscaler.MinReplicas, 1)
}

// estimateDemand finds how many pods all requests need. With an autoscaler that is judged from what
// serves now. A revision may have more pods than it needs (its minimum, or a weight that has just left)
// but its autoscaler lets it have no fewer, so the one with the fewest pods per weight is the measure:
// 10 pods at 90% beside 10 at 10% make 12.
func (p *pass) estimateDemand() demand {
	d := demand{pods: ptr.Deref(p.spec.Replicas, 1), most: maxReplicas, minReadyPercent: ptr.Deref(p.spec.MinReadyPercent, 100)}
	if p.spec.Autoscaler == nil {
		return d
	}
	d.most = p.spec.Autoscaler.MaxReplicas
	estimate, largest, serving := int32(math.MaxInt32), int32(0), int32(0)
	for _, r := range p.revisions {
		if r.weight > 0 {
			serving += min(r.replicas, maxReplicas)
		}
		if r.weight == 0 || r.replicas == 0 || (r.autoscaler == nil && r != p.stable) {
			continue
		}
		pods, weight := min(r.replicas, maxReplicas), r.weight
		if raised := r.storedPrescaling(); pods <= raised.Replicas {
			// These pods were given for a weight, not earned by load. Counting them would compound.
			pods, weight = cmp.Or(raised.RestartFrom, raised.Replicas), max(weight, raised.Weight)
		}
		estimate, largest = min(estimate, ceilDiv(pods*full, int32(weight))), max(largest, pods)
	}
	if largest == 0 { // nothing serves, or only revisions that have no autoscaler
		d.pods = min(max(cmp.Or(serving, d.pods), p.minReplicas()), d.most)
		return d
	}
	// Nor may rounding compound: while no revision has outgrown an earlier estimate, that one stands.
	for _, r := range p.revisions {
		raised := r.storedPrescaling()
		if r.weight > 0 && r.replicas <= max(raised.Replicas, p.minReplicas()) && largest <= raised.Demand {
			estimate = min(estimate, raised.Demand)
		}
	}
	d.pods = min(estimate, maxReplicas)
	return d
}

// wishAutoscaling turns the wished sizes into the least that each autoscaled revision must have.
func (p *pass) wishAutoscaling() {
	for _, r := range p.revisions {
		if !p.autoscaled(r) || r.wish.size == 0 {
			continue
		}
		size := min(max(r.wish.size, p.minReplicas()), p.demand.most)
		if r.replicas > 0 && (!p.prescales() || !r.gaining()) {
			size = r.replicas // it is the autoscaler's to choose
		} else if !p.prescales() && p.stable != nil {
			size = p.minReplicas()
		}
		r.wish.size = size
	}
}

func (r *revision) gaining() bool {
	return max(r.wish.weight, r.next) > r.weight || r.wish.prepare
}

func (p *pass) sizedApartFromWeight(r *revision) bool {
	return r.wish.explicit || (p.autoscaled(r) && !p.prescales())
}

// protectedPods is how many pods the revision's autoscaler cannot take away during a switch.
func (p *pass) protectedPods(r *revision) int32 {
	switch {
	case !p.autoscaled(r) || !p.prescales():
		return maxReplicas
	case r.autoscaler == nil || (r.wish.weight > r.weight && r.wish.weight > r.storedPrescaling().Weight):
		// Once weight moves, what serves no longer shows the demand, so the estimate must be stored first.
		return 0
	}
	return ptr.Deref(r.autoscaler.Spec.MinReplicas, 1)
}

// autoscale leaves a revision's size to its autoscaler. Ballast only raises it to the minimum that the
// autoscaler has too, and takes it to zero, where the autoscaler is off. So the two never disagree.
func (p *pass) autoscale(r *revision) {
	if !p.autoscaled(r) || r.size == 0 {
		return
	}
	raised := r.storedPrescaling()
	raised.RestartFrom = 0
	switch {
	case r.gaining() && p.prescales():
		weight := max(r.wish.weight, r.next)
		if r.wish.prepare {
			weight = traffic.Full
		}
		if needed := max(r.wish.size, p.demand.needs(weight)); needed > raised.Replicas || weight > raised.Weight {
			raised = prescaling{Replicas: max(needed, raised.Replicas), Weight: weight, Demand: p.demand.pods}
		}
		raised.Since = nil
	case raised.Replicas > 0 && r.wish.extra == 0:
		raised.Since = cmp.Or(raised.Since, ptr.To(p.timestamp()))
		var delay *int32
		if settings := p.spec.Autoscaler.Prescaling; settings != nil {
			delay = settings.ResetDelaySeconds
		}
		if p.elapsed(raised.Since.Time, seconds(delay, 600)) {
			raised = prescaling{}
		}
	}
	raised.Replicas = min(raised.Replicas, p.demand.most)
	if r.wish.extra > 0 {
		raised.Replicas, raised.RestartFrom, raised.Since = r.wish.size+r.wish.extra, r.wish.size, nil
	}
	r.prescaling = &raised
	least := max(raised.Replicas, p.minReplicas())
	if r.autoscaler != nil { // it would undo a size that its minimum does not have yet
		least = min(least, ptr.Deref(r.autoscaler.Spec.MinReplicas, 1))
	}
	r.size = max(cmp.Or(r.replicas, r.wish.size), least)
}

func (p *pass) writeAutoscaler(r *revision) {
	switch {
	// It never stands alone: it would pass for another revision with this hash, or scale someone else's ReplicaSet.
	case r.prescaling != nil && r.size > 0 && (r.replicaSet != nil || r.service != nil):
		p.change(child(AutoscalerKind, r.autoscaler, func() *autoscalingv2.HorizontalPodAutoscaler { return p.autoscaler(r) }))
	case r.autoscaler != nil:
		p.change(k8s.Delete(AutoscalerKind, r.autoscaler))
	}
}

func (p *pass) autoscaler(r *revision) *autoscalingv2.HorizontalPodAutoscaler {
	settings := settingsFor(p.spec.Autoscaler, r)
	meta := metav1.ObjectMeta{Name: r.name}
	addMetadata(&meta, &settings.Metadata)
	metav1.SetMetaDataLabel(&meta, v1alpha1.HashLabel, r.hash)
	if r.prescaling.Replicas > 0 {
		metav1.SetMetaDataAnnotation(&meta, prescalingAnnotation, encode(r.prescaling))
	}
	least := max(p.minReplicas(), r.prescaling.Replicas)
	existing := cmp.Or(r.autoscaler, &autoscalingv2.HorizontalPodAutoscaler{})
	spec := keepDefaults(&meta, existing, existing.Spec, autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: ReplicaSetKind.Name, Name: r.name},
		MinReplicas:    &least,
		MaxReplicas:    max(least, settings.MaxReplicas),
		Metrics:        settings.Metrics,
		Behavior:       settings.Behavior,
	})
	return &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: meta, Spec: spec}
}

// settingsFor fills in the variables by which a metric names one revision. Their values need no escaping.
func settingsFor(autoscaler *v1alpha1.Autoscaler, r *revision) *v1alpha1.Autoscaler {
	variables := strings.NewReplacer(
		"$(REVISION_NAME)", r.name,
		"$(REVISION_HASH)", r.hash,
		"$(REVISION_WEIGHT)", strconv.FormatFloat(r.weight.Percent(), 'f', -1, 64),
	)
	var settings v1alpha1.Autoscaler
	if err := json.Unmarshal([]byte(variables.Replace(encode(autoscaler))), &settings); err != nil {
		panic(err)
	}
	return &settings
}
