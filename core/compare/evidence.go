package compare

import "math"

// Limits are the differences that do not matter.
type Limits struct {
	// The canary's errors matter if their odds are above ErrorRatio times stable's and their rate is above ErrorRate.
	ErrorRatio, ErrorRate float64
	// Its latency matters if it is above LatencyRatio times stable's plus LatencySeconds.
	LatencyRatio, LatencySeconds float64
	// WarmupSeconds is how long its latency is ignored.
	WarmupSeconds float64
}

func (l Limits) allowed(stableSeconds float64) float64 {
	return stableSeconds*l.LatencyRatio + l.LatencySeconds
}

const (
	// threshold is the score that proves a difference: a little over ln 200. Errors, latency and the errors
	// of header routes can each reach it by chance in at most 0.5% of releases.
	threshold = 5.3
	// maxGain is what a bet can be multiplied by within gainSeconds, which is just under the time between
	// two scrapes. It keeps one moment from deciding, as requests in a burst are not independent.
	maxGain     = 50
	gainSeconds = 0.9
	// maxBet lets evidence fade again. Without it, one outage would prove for good that errors exceed ErrorRate.
	maxBet = 1000
	// maxPendingSeconds is how far apart requests of the two sides can be and still be compared.
	maxPendingSeconds = 60
)

// Every test bets on several sizes of the difference at once.
var (
	ratioFactors  = [...]float64{1.5, 4, 30}
	rateFactors   = [...]float64{1.5, 8, 100}
	meanFractions = [...]float64{1, 0.5}
)

// The tail bets follow the buckets. Skipper has 11 by default; of more, every second or third is used.
const (
	tailBets   = 11
	tailFactor = 8
)

// Scores are the natural logarithms of the tests' capital.
type Scores struct {
	ErrorRatio, ErrorRate, Latency float64
	// HeaderErrorRatio and HeaderErrorRate are the tests of errors again, for the requests of header routes.
	HeaderErrorRatio, HeaderErrorRate float64
}

// Errors is the evidence that the canary exceeds both limits on errors.
func (s Scores) Errors() float64 { return min(s.ErrorRatio, s.ErrorRate) }

// HeaderErrors is that evidence for the requests of header routes.
func (s Scores) HeaderErrors() float64 { return min(s.HeaderErrorRatio, s.HeaderErrorRate) }

// Worse reports whether the canary is proven to be worse than the limits allow.
func (s Scores) Worse() bool { return max(s.Errors(), s.Latency, s.HeaderErrors()) >= threshold }

// Suspect reports whether the evidence from the split leans that way.
func (s Scores) Suspect() bool { return max(s.Errors(), s.Latency) > 0 }

// Summary is all that must be kept of Evidence to go on from it.
type Summary struct {
	// Canary has all that the canary answered. ByHeader is the part that header routes led to it.
	Canary, ByHeader, Stable Totals
	// Seconds is how long they have been compared, and HeaderOnlySeconds how much of that the canary had no weight.
	Seconds, HeaderOnlySeconds float64
	Scores                     Scores
}

// BySplit is what the canary answered of the requests that were split at random.
func (s Summary) BySplit() Totals { return s.Canary.Minus(s.ByHeader) }

// WarmedUp counts only the time at a split, since a few testers warm up no application.
func (s Summary) WarmedUp(warmupSeconds float64) bool {
	return max(0, s.Seconds-s.HeaderOnlySeconds) >= warmupSeconds
}

// Evidence is the state of the tests. The zero value has seen nothing.
type Evidence struct {
	Summary
	pending Interval
	// The clients of header routes are not like the rest. So their errors are tested apart, where neither kind of request can
	// dilute the other's, and their latency is not tested: a fifth more is as likely to come from what they ask for.
	errors, headerErrors errorBets
	mean                 [len(meanFractions)]bet
	tails                [tailBets]bet
	// ceilingsUntil is the value of Seconds at which the bets get new ceilings.
	ceilingsUntil float64
}

type errorBets struct {
	ratio [len(ratioFactors)]bet
	rate  [len(rateFactors)]bet
}

type bet struct{ capital, ceiling float64 }

// Resume goes on from a summary. Spreading each test's capital over its bets anew keeps it valid.
func Resume(summary Summary) Evidence {
	e := Evidence{Summary: summary}
	if summary.Seconds > 0 {
		e.errors.stake(math.Exp(summary.Scores.ErrorRatio), math.Exp(summary.Scores.ErrorRate))
		e.resumeHeaderErrors()
		e.stakeOnLatency(math.Exp(summary.Scores.Latency))
	}
	return e
}

// resumeHeaderErrors finds the capital whole if no request has been bet on.
func (e *Evidence) resumeHeaderErrors() {
	if e.ByHeader.Requests == 0 {
		e.headerErrors.stake(released(e.Seconds), released(e.Seconds))
	} else {
		e.headerErrors.stake(math.Exp(e.Scores.HeaderErrorRatio), math.Exp(e.Scores.HeaderErrorRate))
	}
}

// Observe adds an interval. Once the canary is proven worse, the evidence stays as it is.
func (e *Evidence) Observe(interval Interval, limits Limits) {
	if e.Scores.Worse() {
		return
	}
	// With little traffic, intervals are joined until both sides have something to compare.
	if e.pending.Seconds > maxPendingSeconds {
		e.pending = Interval{}
	}
	joined := e.pending.then(interval)
	canary, stable, seconds := joined.Canary, joined.Stable, joined.Seconds
	if canary.Requests+joined.ByHeader.Requests == 0 || stable.Requests == 0 || seconds <= 0 {
		e.pending = joined
		return
	}
	e.pending = Interval{}

	stake := released(e.Seconds+seconds) - released(e.Seconds)
	e.errors.stake(stake, stake)
	e.headerErrors.stake(stake, stake)
	e.stakeOnLatency(stake)
	if e.Seconds+seconds >= e.ceilingsUntil {
		e.ceilingsUntil = e.Seconds + seconds + gainSeconds
		for _, bets := range [][]bet{e.errors.ratio[:], e.errors.rate[:], e.headerErrors.ratio[:], e.headerErrors.rate[:], e.mean[:], e.tails[:]} {
			for i := range bets {
				bets[i].ceiling = min(bets[i].capital*maxGain, maxBet)
			}
		}
	}
	e.errors.settle(canary.Totals, stable.Totals, limits)
	e.headerErrors.settle(joined.ByHeader, stable.Totals, limits)
	if e.WarmedUp(limits.WarmupSeconds) && !joined.Untimed {
		e.betOnLatency(canary, stable, limits)
	}
	e.count(joined)
}

// count brings the summary up to date with an interval whose bets have been settled.
func (e *Evidence) count(interval Interval) {
	e.Canary = e.Canary.plus(interval.Canary.Totals).plus(interval.ByHeader)
	e.ByHeader, e.Stable = e.ByHeader.plus(interval.ByHeader), e.Stable.plus(interval.Stable.Totals)
	if e.Seconds += interval.Seconds; interval.HeaderOnly {
		e.HeaderOnlySeconds += interval.Seconds
	}
	e.Scores = Scores{ErrorRatio: score(e.errors.ratio[:]), ErrorRate: score(e.errors.rate[:]), Latency: score(e.mean[:], e.tails[:])}
	if e.ByHeader.Requests > 0 { // so that the status of other releases has no such scores
		e.Scores.HeaderErrorRatio, e.Scores.HeaderErrorRate = score(e.headerErrors.ratio[:]), score(e.headerErrors.rate[:])
	}
}

// released is how much of a test's capital of 1 has been staked after so many seconds: half at once, and
// the rest bit by bit. A healthy start loses the early stakes; the later ones catch a canary that turns bad.
func released(seconds float64) float64 {
	if seconds == 0 {
		return 0
	}
	return 0.5 + 0.5*seconds/(seconds+600)
}

func (b *errorBets) stake(ratio, rate float64) {
	spread(b.ratio[:], ratio)
	spread(b.rate[:], rate)
}

func (e *Evidence) stakeOnLatency(stake float64) {
	spread(e.mean[:], 0.8*stake)
	spread(e.tails[:], 0.2*stake)
}

func (b *errorBets) settle(canary, stable Totals, limits Limits) {
	errors := table{canary.Requests, canary.Errors, stable.Requests, stable.Errors}
	for i, factor := range ratioFactors {
		b.ratio[i].settle(errors.oddsPayoff(limits.ErrorRatio, factor))
	}
	for i, factor := range rateFactors {
		b.rate[i].settle(ratePayoff(canary, limits.ErrorRate, factor))
	}
}

func (e *Evidence) betOnLatency(canary, stable Sample, limits Limits) {
	for i, fraction := range meanFractions {
		e.mean[i].settle(meanPayoff(canary.Totals, stable.Totals, limits, fraction))
	}
	// No bet may be settled twice in an interval, as its buckets are not independent.
	stride := (len(canary.Buckets) + tailBets - 1) / tailBets
	for i := 0; i < len(canary.Buckets); i += stride {
		if slow, ok := tail(canary, stable, canary.Buckets[i], limits); ok {
			e.tails[i/stride].settle(slow.oddsPayoff(1, tailFactor))
		}
	}
}

func spread(bets []bet, stake float64) {
	for i := range bets {
		bets[i].capital += stake / float64(len(bets))
	}
}

// settle pays out a bet. The ceiling only throws capital away, which keeps the test valid.
func (b *bet) settle(payoff float64) {
	const finite = 100
	b.capital = min(b.capital*math.Exp(min(payoff, finite)), b.ceiling)
}

func score(groups ...[]bet) float64 {
	capital := math.Exp(-50) // keeps the score a finite number
	for _, bets := range groups {
		for _, bet := range bets {
			capital += bet.capital
		}
	}
	return math.Log(capital)
}
