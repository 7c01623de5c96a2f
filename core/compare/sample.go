// Package compare decides, interval by interval, whether a canary answers worse than stable.
//
// Each test is a test martingale: a capital of at most 1 that is bet against "the canary is
// within its limits" at odds that are fair or worse if it is. By Ville's inequality it then ever reaches
// 200 with a chance of at most 1 in 200, however often one looks. See Ramdas, Grünwald, Vovk and Shafer,
// "Game-theoretic statistics and safe anytime-valid inference", arXiv:2210.01948.
package compare

import "slices"

// Totals sum up the answers of one side.
type Totals struct {
	Requests, Errors int64
	// Seconds is the summed duration of the successes. Errors are left out, as a quick one is not a quick answer.
	Seconds float64
}

// Successes counts the requests that were not errors.
func (t Totals) Successes() int64 { return t.Requests - t.Errors }

// MeanSeconds is the mean duration of the successes, or 0 without any.
func (t Totals) MeanSeconds() float64 {
	if t.Successes() <= 0 {
		return 0
	}
	return t.Seconds / float64(t.Successes())
}

func (t Totals) plus(other Totals) Totals {
	return Totals{t.Requests + other.Requests, t.Errors + other.Errors, t.Seconds + other.Seconds}
}

// Minus returns the totals without a part of them.
func (t Totals) Minus(part Totals) Totals {
	return Totals{t.Requests - part.Requests, t.Errors - part.Errors, t.Seconds - part.Seconds}
}

// Sample is what one side answered in one interval.
type Sample struct {
	Totals
	// Buckets are the successes' cumulative histogram, by rising bound.
	Buckets []Bucket
}

// Bucket counts the successes that took at most Bound seconds.
type Bucket struct {
	Bound float64
	Count int64
}

// Plus returns both samples as one. Of two different histograms it keeps the bounds that they share.
func (s Sample) Plus(other Sample) Sample {
	sum := Sample{Totals: s.plus(other.Totals)}
	switch {
	case s.Successes() == 0:
		sum.Buckets = other.Buckets
	case other.Successes() == 0:
		sum.Buckets = s.Buckets
	default:
		for _, bucket := range s.Buckets {
			if i := slices.IndexFunc(other.Buckets, func(b Bucket) bool { return b.Bound == bucket.Bound }); i >= 0 {
				sum.Buckets = append(sum.Buckets, Bucket{bucket.Bound, bucket.Count + other.Buckets[i].Count})
			}
		}
	}
	return sum
}

// Since returns what counters have gained since an earlier reading. It reports false if they were reset.
func (s Sample) Since(earlier Sample) (Sample, bool) {
	added := Sample{s.Minus(earlier.Totals), slices.Clone(s.Buckets)}
	if added.Errors < 0 || added.Successes() < 0 || added.Seconds < 0 || len(s.Buckets) < len(earlier.Buckets) {
		return Sample{}, false
	}
	for i, bucket := range earlier.Buckets {
		added.Buckets[i].Count -= bucket.Count
	}
	var below int64
	for _, bucket := range added.Buckets {
		if bucket.Count < below || bucket.Count > added.Successes() {
			return Sample{}, false
		}
		below = bucket.Count
	}
	return added, true
}

// Interval is what both sides answered through one router over the same period, with the same weights throughout.
type Interval struct {
	// Canary and Stable are the requests that were split at random, and ByHeader those that header routes led to the canary.
	Canary, Stable Sample
	ByHeader       Totals
	// HeaderOnly says that the canary had no weight.
	HeaderOnly bool
	// Untimed says that the router has counted the answers without their durations.
	Untimed bool
	// Seconds is the part of the period that no earlier interval, of any router, has covered.
	Seconds float64
}

// then joins an interval and a later one.
func (i Interval) then(later Interval) Interval {
	return Interval{
		Canary: i.Canary.Plus(later.Canary), Stable: i.Stable.Plus(later.Stable), ByHeader: i.ByHeader.plus(later.ByHeader),
		HeaderOnly: later.HeaderOnly, Untimed: i.Untimed || later.Untimed, Seconds: i.Seconds + later.Seconds,
	}
}
