package observe

import (
	"encoding/json"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Verdict is the part of status that must outlive it (P10). The stable and the latest ReplicaSet each have a copy.
type Verdict struct {
	// Sequence says which of two copies is the later. It is 0 if there is none.
	Sequence int64 `json:"sequence"`

	Stable         string `json:"stable"`
	StableNumber   int64  `json:"stableNumber"`
	PreviousStable string `json:"previousStable,omitempty"`
	StablePingPong string `json:"stablePingPong,omitempty"`
	Latest         string `json:"latest"`
	Attempt        int32  `json:"attempt"`
	// Steered has status.steeredServices, with spaces between them.
	Steered string `json:"steered,omitempty"`
	// Aborted says why the latest revision was aborted, if it was.
	Aborted        string `json:"aborted,omitempty"`
	RolledBackFrom string `json:"rolledBackFrom,omitempty"`

	TrafficNames         *v1alpha1.TrafficNames `json:"trafficNames,omitempty"`
	TrafficPredatesRetry bool                   `json:"trafficPredatesRetry,omitempty"`
}

func latestVerdict(replicaSets []*appsv1.ReplicaSet) (latest Verdict) {
	for _, set := range replicaSets {
		var verdict Verdict
		if text := set.Annotations[names.VerdictAnnotation]; text != "" && json.Unmarshal([]byte(text), &verdict) == nil && verdict.Sequence > latest.Sequence {
			latest = verdict
		}
	}
	return latest
}

// restore returns a status as it is or, if it has been lost, with the verdict in it. A release that was under way
// begins a new attempt at its first step, since nothing shows any more which checks it had passed.
func (v Verdict) restore(stored *v1alpha1.RolloutStatus, now wait.Now) *v1alpha1.RolloutStatus {
	if stored.CurrentPodHash != "" || v.Stable == "" {
		return stored
	}
	status := *stored
	status.StableRS, status.PreviousStableRS, status.Canary.StablePingPong = v.Stable, v.PreviousStable, v.StablePingPong
	status.CurrentPodHash, status.Attempt, status.SteeredServices = v.Latest, v.Attempt, strings.Fields(v.Steered)
	status.RolledBackFrom, status.TrafficNames, status.TrafficPredatesRetry = v.RolledBackFrom, v.TrafficNames, v.TrafficPredatesRetry
	if v.Aborted != "" {
		status.Abort, status.AbortMessage, status.AbortedAt = true, v.Aborted, ptr.To(now.Whole())
	}
	return &status
}
