package compare

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"testing"
)

// The manual's tables are the output of: go test ./core/compare -v -run Revisions -runs 1000
var runs = flag.Int("runs", 40, "simulated releases per scenario")

// The guard's defaults, and Skipper's default buckets.
var (
	defaults = Limits{ErrorRatio: 1.5, ErrorRate: 0.005, LatencyRatio: 1.2, LatencySeconds: 0.001}
	bounds   = []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10}
)

// service is how one side behaves at some moment.
type service struct {
	errorRate float64
	// median and sigma shape a log-normal latency.
	median, sigma float64
	// stallRate is the share of requests that take 2 s longer.
	stallRate float64
}

var typical = service{errorRate: 0.001, median: 0.02, sigma: 0.5}

func (s service) failing(rate float64) service  { s.errorRate = rate; return s }
func (s service) slower(factor float64) service { s.median *= factor; return s }
func (s service) stalling(rate float64) service { s.stallRate = rate; return s }

func (s service) answer(random *rand.Rand, into *Sample) {
	into.Requests++
	if random.Float64() < s.errorRate {
		into.Errors++
		return
	}
	seconds := s.median * math.Exp(s.sigma*random.NormFloat64())
	if s.stallRate > 0 && random.Float64() < s.stallRate {
		seconds += 2
	}
	into.Seconds += seconds
	for i := len(bounds) - 1; i >= 0 && seconds <= bounds[i]; i-- {
		into.Buckets[i].Count++
	}
}

func emptySample() Sample {
	sample := Sample{Buckets: make([]Bucket, len(bounds))}
	for i, bound := range bounds {
		sample.Buckets[i].Bound = bound
	}
	return sample
}

// moment is a release during one second.
type moment struct {
	weight         float64
	canary, stable service
}

func (m moment) serve(requests int, random *rand.Rand, into *Interval) {
	for range requests {
		if random.Float64() < m.weight {
			m.canary.answer(random, &into.Canary)
		} else {
			m.stable.answer(random, &into.Stable)
		}
	}
}

type scenario struct {
	name string
	at   func(second int) moment
	// Unless set, rate is 200 requests/s, scrape is 1 s, and there is one Skipper.
	rate, scrape, skippers int
	// onset is when the fault begins.
	onset int
	// restart is how often the evidence is resumed from its summary.
	restart int
	// within is the time in which 95% of runs must be caught, if there is a target.
	within int
}

func steady(weight float64, canary, stable service) func(int) moment {
	return func(int) moment { return moment{weight, canary, stable} }
}

func turning(onset int, canary service) func(int) moment {
	return func(second int) moment {
		if second < onset {
			return moment{0.1, typical, typical}
		}
		return moment{0.1, canary, typical}
	}
}

const releaseSeconds = 600

// caughtAfter returns, sorted, how long after the onset each run was aborted, or releaseSeconds+1.
func (s scenario) caughtAfter() []int {
	rate, scrape, skippers := cmp.Or(s.rate, 200), cmp.Or(s.scrape, 1), cmp.Or(s.skippers, 1)
	times := make([]int, *runs)
	for run := range times {
		random := rand.New(rand.NewPCG(1, uint64(run)))
		var evidence Evidence
		second := 0
		for second < s.onset+releaseSeconds && !evidence.Scores.Worse() {
			for range skippers {
				interval := Interval{Canary: emptySample(), Stable: emptySample(), Seconds: float64(scrape) / float64(skippers)}
				for offset := range scrape {
					s.at(second+offset).serve(rate/skippers, random, &interval)
				}
				evidence.Observe(interval, defaults)
			}
			second += scrape
			if s.restart > 0 && second%s.restart == 0 {
				evidence = Resume(evidence.Summary)
			}
		}
		times[run] = releaseSeconds + 1
		if evidence.Scores.Worse() {
			times[run] = second - s.onset
		}
	}
	slices.Sort(times)
	return times
}

func shareWithin(times []int, seconds int) float64 {
	return float64(sort.SearchInts(times, seconds+1)) / float64(len(times))
}

func TestWorseRevisionsAreCaught(t *testing.T) {
	even := service{errorRate: 0.001, median: 0.011, sigma: 0.02}
	wide := service{errorRate: 0.001, median: 0.02, sigma: 1.5}
	for _, s := range []scenario{
		{name: "always fails", at: steady(0.1, typical.failing(1), typical), within: 3},
		{name: "5% errors against 0.1%", at: steady(0.1, typical.failing(0.05), typical), within: 60},
		{name: "doubled latency", at: steady(0.1, typical.slower(2), typical), within: 60},
		{name: "doubled latency inside one bucket (11 to 22 ms)", at: steady(0.1, even.slower(2), even), within: 60},
		{name: "doubled latency, widely spread (σ 1.5)", at: steady(0.1, wide.slower(2), wide), within: 60},
		{name: "5% of requests stall for 2 s", at: steady(0.1, typical.stalling(0.05), typical), within: 60},
		{name: "always fails, after 5 healthy minutes", at: turning(300, typical.failing(1)), onset: 300, within: 6},
		{name: "5% errors, after 5 healthy minutes", at: turning(300, typical.failing(0.05)), onset: 300, within: 60},
		{name: "doubled latency, after 5 healthy minutes", at: turning(300, typical.slower(2)), onset: 300, within: 60},
		{name: "5% errors, controller restarts every 5 s", at: steady(0.1, typical.failing(0.05), typical), restart: 5, within: 60},
		{name: "doubled latency, controller restarts every 5 s", at: steady(0.1, typical.slower(2), typical), restart: 5, within: 60},
		{name: "5% errors, over 8 Skippers", at: steady(0.1, typical.failing(0.05), typical), skippers: 8, scrape: 2, within: 60},
		{name: "doubled latency, over 8 Skippers", at: steady(0.1, typical.slower(2), typical), skippers: 8, scrape: 2, within: 60},
		// The panel has 16 of them, and so 32 of the 200 requests a second.
		{name: "always fails, over 100 Skippers", at: steady(0.1, typical.failing(1), typical), rate: 32, skippers: 16, scrape: 4, within: 12},
		{name: "5% errors, over 100 Skippers", at: steady(0.1, typical.failing(0.05), typical), rate: 32, skippers: 16, scrape: 4},
		{name: "doubled latency, over 100 Skippers", at: steady(0.1, typical.slower(2), typical), rate: 32, skippers: 16, scrape: 4, within: 60},
		{name: "doubled latency at 50% weight", at: steady(0.5, typical.slower(2), typical), within: 60},
		{name: "doubled latency at 90% weight", at: steady(0.9, typical.slower(2), typical)},
		{name: "doubled latency, 1% of both sides' requests stall", at: steady(0.1, typical.slower(2).stalling(0.01), typical.stalling(0.01))},
		{name: "doubled latency, scraped every 5 s", at: steady(0.1, typical.slower(2), typical), scrape: 5},
		{name: "5% errors, scraped every 5 s", at: steady(0.1, typical.failing(0.05), typical), scrape: 5, within: 60},
		{name: "1.5 times the latency", at: steady(0.1, typical.slower(1.5), typical)},
		{name: "2% errors against 0.1%", at: steady(0.1, typical.failing(0.02), typical)},
		{name: "always fails, at 2 requests/s", at: steady(0.1, typical.failing(1), typical), rate: 2, within: 60},
	} {
		times := s.caughtAfter()
		quantile := func(q float64) string {
			if seconds := times[int(math.Ceil(q*float64(len(times))))-1]; seconds <= releaseSeconds {
				return fmt.Sprintf("%d s", seconds)
			}
			return "never"
		}
		t.Logf("| %s | %s | %s | %.1f%% |", s.name, quantile(0.5), quantile(0.95), 100*shareWithin(times, 60))
		if times[0] <= 0 {
			t.Errorf("%s: a run was aborted before the fault began", s.name)
		}
		if caught := shareWithin(times, s.within); s.within > 0 && caught < 0.95 {
			t.Errorf("%s: %.1f%% caught within %d s, want 95%%", s.name, 100*caught, s.within)
		}
	}
}

func TestHealthyRevisionsAreLeftAlone(t *testing.T) {
	// Pooled over the whole release, the canary has many times stable's error rate here.
	outage := func(second int) moment {
		if second < 540 {
			return moment{0.01, typical, typical}
		}
		both := typical.failing(0.3).slower(5)
		return moment{0.9, both, both}
	}
	blips := func(second int) moment {
		weight, both := 0.1+0.2*float64(second/120), typical
		if second%30 < 2 {
			both = both.failing(0.8)
		}
		return moment{weight, both, both}
	}
	atLimit := typical.failing(0.05 * 1.5 / (1 + 0.05*0.5)).slower(1.2)
	for _, s := range []scenario{
		{name: "the same as stable", at: steady(0.1, typical, typical)},
		{name: "the same, both with 5% errors", at: steady(0.1, typical.failing(0.05), typical.failing(0.05))},
		{name: "the same at 90% weight, 1% of requests stall", at: steady(0.9, typical.stalling(0.01), typical.stalling(0.01))},
		{name: "an outage of both begins as the weight goes from 1% to 90%", at: outage},
		{name: "2 s outages of both every 30 s, rising weights, restarts, 4 Skippers", at: blips, restart: 7, skippers: 4},
		{name: "the same, at 2 requests/s", at: steady(0.1, typical, typical), rate: 2},
		{name: "0.5% errors against none (at the limit)", at: steady(0.1, typical.failing(0.005), typical.failing(0))},
		{name: "1.5 times the odds of an error and 1.2 times the latency (at the limits)", at: steady(0.1, atLimit, typical.failing(0.05))},
	} {
		aborted := shareWithin(s.caughtAfter(), releaseSeconds)
		t.Logf("| %s | %.1f%% |", s.name, 100*aborted)
		if aborted > 0.01 {
			t.Errorf("%s: %.1f%% aborted, want at most 1%%", s.name, 100*aborted)
		}
	}
}
