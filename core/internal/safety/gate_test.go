package safety

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
)

func TestTheGateOpensOnlyAfterConfirmWaitConfirm(t *testing.T) {
	start := time.Date(2030, 1, 1, 12, 0, 5, 0, time.UTC)
	at := func(seconds int) time.Time { return start.Add(time.Duration(seconds) * time.Second) }
	const never = -1
	for name, test := range map[string]struct {
		now, confirmedAt, delay int
		stored, unrecorded      bool

		entered, open bool
		followup      wait.Followup
	}{
		"not confirmed":               {confirmedAt: never, delay: 30, followup: wait.Followup{AwaitsRouter: true}},
		"confirmed once":              {delay: 30, entered: true, followup: wait.Followup{AwaitsRouter: true, WakeAt: at(30)}},
		"during the delay":            {now: 29, confirmedAt: 29, delay: 30, stored: true, entered: true, followup: wait.Followup{WakeAt: at(30)}},
		"with a read of the delay":    {now: 31, confirmedAt: 29, delay: 30, stored: true, entered: true, followup: wait.Followup{AwaitsRouter: true, ConfirmAfter: at(30)}},
		"with a router that has gone": {now: 31, confirmedAt: never, delay: 30, stored: true, entered: true, followup: wait.Followup{AwaitsRouter: true, ConfirmAfter: at(30)}},
		"confirmed again":             {now: 31, confirmedAt: 30, delay: 30, stored: true, entered: true, open: true, followup: wait.Followup{AwaitsRouter: true, ConfirmAfter: at(30)}},
		"before status shows a move":  {now: 31, confirmedAt: 30, delay: 30, stored: true, unrecorded: true, entered: true},
		"without a delay":             {now: 1, entered: true, open: true, followup: wait.Followup{AwaitsRouter: true}},
	} {
		g := gate{
			Confirmation: observe.Confirmation{Served: test.confirmedAt != never, At: at(test.confirmedAt), Asked: true},
			now:          wait.Now{Time: at(test.now)}, unrecorded: test.unrecorded,
		}
		var stored *metav1.MicroTime
		if test.stored {
			stored = ptr.To(metav1.NewMicroTime(start))
		}
		if got := g.pass(stored, time.Duration(test.delay)*time.Second); (got.since != nil) != test.entered || got.open != test.open || got.Followup != test.followup {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
