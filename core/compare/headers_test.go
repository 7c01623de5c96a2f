package compare

import "testing"

func TestHeaderRoutesAreJudgedApartAndByErrorsAlone(t *testing.T) {
	answers := func(requests, errors int64, seconds float64) Totals {
		return Totals{requests, errors, seconds * float64(requests-errors)}
	}
	limits := Limits{ErrorRatio: 1.5, ErrorRate: 0.005, LatencyRatio: 1.2}
	for name, c := range map[string]struct {
		byHeader, split, stable Totals
		worse                   bool
	}{
		"they all fail":                        {answers(10, 10, 0), Totals{}, answers(100, 0, 0.02), true},
		"a few fail beside a large good split": {answers(2, 2, 0), answers(5000, 0, 0.02), answers(5000, 0, 0.02), true},
		"many are good beside a bad split":     {answers(5000, 0, 0.02), answers(2, 2, 0), answers(100, 0, 0.02), true},
		"quick ones hide no slow split":        {answers(5000, 0, 0.001), answers(10, 0, 0.1), answers(100, 0, 0.02), true},
		"their clients ask for slow pages":     {answers(100, 0, 2), answers(10, 0, 0.02), answers(100, 0, 0.02), false},
		"stable fails as often":                {answers(10, 2, 0.02), Totals{}, answers(100, 20, 0.02), false},
		"stable has no request":                {answers(10, 10, 0), Totals{}, Totals{}, false},
	} {
		for _, restarts := range []bool{false, true} {
			var e Evidence
			for range 60 {
				e.Observe(Interval{Canary: Sample{Totals: c.split}, Stable: Sample{Totals: c.stable}, ByHeader: c.byHeader, Seconds: 1}, limits)
				if restarts {
					e = Resume(e.Summary)
				}
			}
			if e.Scores.Worse() != c.worse {
				t.Errorf("%s, with restarts %t: got %+v, want worse: %t", name, restarts, e.Summary, c.worse)
			}
		}
	}
}

func TestHeaderRoutesDoNotUseUpTheWarmup(t *testing.T) {
	limits := Limits{ErrorRatio: 1.5, LatencyRatio: 1.2, WarmupSeconds: 60}
	var e Evidence
	stable, cold := Sample{Totals: Totals{100, 0, 2}}, Sample{Totals: Totals{10, 0, 5}}
	for range 600 {
		e.Observe(Interval{Stable: stable, ByHeader: cold.Totals, HeaderOnly: true, Seconds: 1}, limits)
	}
	for range 59 {
		e.Observe(Interval{Stable: stable, Canary: cold, Seconds: 1}, limits)
	}
	if e.WarmedUp(limits.WarmupSeconds) || e.Scores.Suspect() {
		t.Errorf("after 59 s at a split: %+v", e.Summary)
	}
}
