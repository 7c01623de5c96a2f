package fleet

import (
	"strings"
	"testing"
)

func TestAHugeRouteIDHidesNoOtherCounter(t *testing.T) {
	series := func(id string) string {
		return `skipper_serve_route_duration_seconds_count{code="500",method="GET",route="` + id + `"} 7` + "\n"
	}
	read, err := parseCounters(strings.NewReader(series(strings.Repeat("x", 3<<20))+series("shop")), []string{"shop"})
	if err != nil || read.routes["shop"].Errors != 7 {
		t.Errorf("got %+v, %v, want 7 errors", read.routes["shop"], err)
	}
}
