package controller

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestOnlyARouteThatStaysMissingCountsAsDropped(t *testing.T) {
	a, missing := &awaited{since: time.Now()}, fmt.Errorf("%w the route", skipper.ErrMissing)
	late := a.since.Add(dropPatience)
	if got := a.judge(missing, late.Add(-time.Second)); got != (verdict{pending: "does not show the route yet"}) {
		t.Errorf("during Skipper's poll: got %+v", got)
	}
	if got := a.judge(errors.New("shows old weights"), late); got != (verdict{pending: "shows old weights"}) {
		t.Errorf("with a Skipper that lags: got %+v", got)
	}
	if got := a.judge(missing, late); got.pending != "" || !strings.Contains(got.dropped, "requests may be failing") {
		t.Errorf("after several polls: got %+v", got)
	}
}
