package observe

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// A revision whose readiness flaps would switch the weights every few seconds, and each switch can cost requests.
const (
	firstReturnDelay = 10 * time.Second
	maxReturnDelay   = 5 * time.Minute
	forgetFailovers  = 10 * time.Minute
)

// countFailovers lets a revision back at once after its first failover. After the second it must have stayed ready
// for 10 s, after the third for 20 s, and so on. Stable is exempt: the way back waits for nothing but pods.
func (o *Observed) countFailovers() {
	for _, r := range o.Revisions {
		failovers := ptr.Deref(r.Recorded.Failovers, v1alpha1.Failovers{})
		if r.Recorded.Weight > 0 && r.Recorded.DesiredWeight > 0 && r.Weight == 0 && o.Dead(r) {
			failovers.Count++
		}
		if r == o.StableOrFirst() || failovers.Count <= 0 || !o.Routing.Weighted() {
			continue
		}
		if r.Serving == 0 {
			r.Failovers = &v1alpha1.Failovers{Count: failovers.Count}
			continue
		}
		failovers.ReadySince = cmp.Or(failovers.ReadySince, ptr.To(o.Now.Micro()))
		forgotten, steady := o.Now.Timer(failovers.ReadySince.Time, forgetFailovers), wait.Timer{Over: true}
		if failovers.Count > 1 {
			steady = o.Now.Timer(failovers.ReadySince.Time, min(firstReturnDelay<<min(failovers.Count-2, 5), maxReturnDelay))
		}
		if r.Flapping, o.Followup = !steady.Over, o.Followup.And(forgotten.Followup, steady.Followup); !forgotten.Over {
			r.Failovers = &failovers
		}
	}
}
