package observe

import "github.com/ballast-rollouts/ballast/traffic"

const full = int32(traffic.Full)

// Demand converts between weights and pods.
type Demand struct {
	// Pods is how many all requests need.
	Pods int32
	// Most is the largest that one revision may be.
	Most            int32
	minReadyPercent int32
}

// SizeFor is the size that a weight is given: 25% of 10 pods is 3.
func (d Demand) SizeFor(weight traffic.Weight) int32 {
	return min(CeilDiv(d.Pods*int32(weight), full), d.Most)
}

// Needs is the least pods that carry a weight. Unlike SizeFor it forgives the weight's own rounding:
// 2 of 3 pods carry 66.67%. Otherwise the three pods could never be split between two revisions.
func (d Demand) Needs(weight traffic.Weight) int32 {
	if weight == 0 || d.Pods == 0 {
		return 0
	}
	return min(d.Pods*int32(weight-1)/full+1, d.Most)
}

// Enough is how many of a number of pods must be ready: with minReadyPercent 80, 4 of 5.
func (d Demand) Enough(pods int32) int32 {
	return CeilDiv(pods*d.minReadyPercent, 100)
}

// Carries is the most weight that a number of ready pods can take: 3 of 10 carry 30%.
func (d Demand) Carries(ready int32) traffic.Weight {
	worth := ready * 100 / d.minReadyPercent
	if worth >= min(d.Pods, d.Most) {
		return traffic.Full
	}
	return traffic.Weight(CeilDiv(worth*full, d.Pods))
}

// SplitPods divides the pods between canary and stable when there is no router, so that the canary's
// share is nearest to weight. It uses one more pod if that is allowed and comes nearer; ties round up.
// Both sides keep a pod unless there is only one to give: 10% of 4 is 1 beside 3, or with surge 1 beside 4.
func (d Demand) SplitPods(weight traffic.Weight, surge bool) (canary, stable int32) {
	if d.Pods == 0 || weight == 0 || weight == traffic.Full {
		canary = d.SizeFor(weight)
		return canary, d.Pods - canary
	}
	totals := []int32{d.Pods}
	if surge {
		totals = append(totals, d.Pods+1)
	}
	best := 2.0
	for _, total := range totals {
		for _, pods := range []int32{d.SizeFor(weight), d.Pods * int32(weight) / full} {
			if (pods == 0 || pods == total) && totals[len(totals)-1] > 1 {
				continue
			}
			miss := float64(max(pods*full-total*int32(weight), total*int32(weight)-pods*full)) / float64(total*full)
			if miss < best {
				best, canary, stable = miss, pods, total-pods
			}
		}
	}
	return canary, stable
}

// CeilDiv divides and rounds up.
func CeilDiv(a, b int32) int32 {
	return (a + b - 1) / b
}
