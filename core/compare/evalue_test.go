package compare

import (
	"math"
	"reflect"
	"testing"
)

func binomial(n, k int64, p float64) float64 {
	ways := math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k))
	return ways * math.Pow(p, float64(k)) * math.Pow(1-p, float64(n-k))
}

// The guarantee rests on this: summed over all outcomes, a bet pays 1 at the limit and less within it.
func TestErrorBetsAreFairAtTheLimit(t *testing.T) {
	const canary, stable, limit = 7, 30, 1.5
	for _, stableRate := range []float64{0.01, 0.3, 0.95} {
		for _, ratio := range []float64{0.5, 1, limit} {
			odds := ratio * stableRate / (1 - stableRate)
			canaryRate := odds / (1 + odds)
			var onOdds, onRate float64
			for c := range int64(canary + 1) {
				onRate += binomial(canary, c, stableRate*ratio/limit) * math.Exp(ratePayoff(Totals{Requests: canary, Errors: c}, stableRate, 8))
				for s := range int64(stable + 1) {
					onOdds += binomial(canary, c, canaryRate) * binomial(stable, s, stableRate) * math.Exp(table{canary, c, stable, s}.oddsPayoff(limit, 4))
				}
			}
			for _, pays := range []float64{onOdds, onRate} {
				if fair := math.Abs(pays-1) < 1e-9; fair != (ratio == limit) || pays > 1+1e-9 {
					t.Errorf("stable rate %v, ratio %v: a bet pays %v on average", stableRate, ratio, pays)
				}
			}
		}
	}
}

func TestTheMeanBetIsFairWhicheverRequestIsTheCanarys(t *testing.T) {
	durations := []float64{0.001, 0.02, 0.02, 0.3, 40}
	var pays float64
	for i, duration := range durations {
		canary, stable := Totals{Requests: 1, Seconds: defaults.allowed(duration)}, Totals{}
		for j, other := range durations {
			if j != i {
				stable = stable.plus(Totals{Requests: 1, Seconds: other})
			}
		}
		pays += math.Exp(meanPayoff(canary, stable, defaults, 1)) / float64(len(durations))
	}
	if math.Abs(pays-1) > 1e-9 {
		t.Errorf("the bet pays %v on average, want 1", pays)
	}
}

func TestOneMomentNeverDecidesAndHugeCountsStayFinite(t *testing.T) {
	burst := Interval{Canary: Sample{Totals: Totals{Requests: 1e8, Errors: 1e8}}, Stable: Sample{Totals: Totals{Requests: 9e8, Errors: 1e7}}, Seconds: 1}
	var evidence Evidence
	evidence.Observe(burst, defaults)
	for range 20 { // the same moment, as other routers saw it
		evidence.Observe(Interval{Canary: burst.Canary, Stable: burst.Stable, Seconds: 0.01}, defaults)
	}
	if evidence.Scores.Worse() || !evidence.Scores.Suspect() {
		t.Errorf("after one moment the scores are %+v, want only a suspicion", evidence.Scores)
	}
	if evidence.Observe(burst, defaults); !evidence.Scores.Worse() || evidence.Scores.Errors() > 10 {
		t.Errorf("a second later the scores are %+v, want proof", evidence.Scores)
	}
}

func TestWarmupForgivesLatencyButNotErrors(t *testing.T) {
	limits := defaults
	limits.WarmupSeconds = 30
	provenAt := func(canary Totals) float64 {
		var evidence Evidence
		for range 100 {
			evidence.Observe(Interval{Canary: Sample{Totals: canary}, Stable: Sample{Totals: Totals{Requests: 180, Seconds: 1.8}}, Seconds: 1}, limits)
		}
		return evidence.Seconds
	}
	if slow := provenAt(Totals{Requests: 20, Seconds: 20}); slow <= 30 || slow > 40 {
		t.Errorf("a slow canary was proven worse after %v s, want just after the warm-up", slow)
	}
	if failing := provenAt(Totals{Requests: 20, Errors: 20}); failing != 2 {
		t.Errorf("a failing canary was proven worse after %v s, want 2", failing)
	}
}

func TestSamplesWithDifferentBucketsKeepTheSharedOnes(t *testing.T) {
	a := Sample{Totals{4, 1, 2}, []Bucket{{0.1, 1}, {1, 3}}}
	b := Sample{Totals{2, 0, 1}, []Bucket{{0.5, 1}, {1, 2}}}
	if got, want := (Sample{}).Plus(a).Plus(b), (Sample{Totals{6, 1, 3}, []Bucket{{1, 5}}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
