package fleet

import (
	"strings"
	"testing"
)

func FuzzMetricsGiveSoundCounters(f *testing.F) {
	f.Add(`process_start_time_seconds 1.7e+09
skipper_serve_route_duration_seconds_bucket{code="200",method="GET",route="r",le="0.5"} 3
skipper_serve_route_duration_seconds_bucket{code="200",method="GET",route="r",le="0.1"} 2
skipper_serve_route_duration_seconds_bucket{code="200",method="GET",route="r",le="+Inf"} 4
skipper_serve_route_duration_seconds_sum{code="200",method="GET",route="r"} 1.5
skipper_serve_route_duration_seconds_count{code="200",method="GET",route="r"} 4
skipper_serve_route_duration_seconds_count{code="503",method="GET",route="r"} 1
`)
	f.Add(`s_serve_route_duration_seconds_bucket{code="200",route="r",le="NaN"} 3`)
	f.Fuzz(func(t *testing.T, text string) {
		read, err := parseCounters(strings.NewReader(text), []string{"r"})
		if err != nil {
			return
		}
		sample := read.routes["r"]
		sound := sample.Errors >= 0 && sample.Errors <= sample.Requests && sample.Seconds >= 0
		for i, bucket := range sample.Buckets {
			sound = sound && bucket.Count >= 0 && bucket.Bound >= 0 && (i == 0 || sample.Buckets[i-1].Bound < bucket.Bound)
		}
		if added, ok := read.since(read, []string{"r"}); !sound || ok && added.Requests != 0 {
			t.Errorf("read %+v, to which reading it again adds %+v", sample, added)
		}
	})
}
