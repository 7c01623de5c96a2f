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

func TestTheCounterStandsInForAHistogramThatIsMissingOrHasNoCodes(t *testing.T) {
	const counter = `skipper_serve_route_count{code="200",method="GET",route="r"} 5
skipper_serve_route_count{code="502",method="GET",route="r"} 2
skipper_serve_host_count{code="502",host="r",method="GET"} 9
`
	for histogram, want := range map[string]detail{
		"": errorsOnly,
		`skipper_serve_route_duration_seconds_count{route="r"} 7`: errorsOnly,
		`skipper_serve_route_duration_seconds_count{code="200",route="r"} 5
skipper_serve_route_duration_seconds_count{code="502",route="r"} 2`: errorsAndLatency,
	} {
		read, err := parseCounters(strings.NewReader(counter+histogram), []string{"r"})
		if err != nil || read.detail != want || read.routes["r"].Requests != 7 || read.routes["r"].Errors != 2 {
			t.Errorf("beside %q: got %+v with the detail %d, %v", histogram, read.routes["r"], read.detail, err)
		}
	}
}
