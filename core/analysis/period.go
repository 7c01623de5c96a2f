package analysis

import (
	"cmp"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Range is a range query's period.
type Range struct {
	Start, End time.Time
	Step       time.Duration
}

// Period evaluates a range query's expressions.
func Period(query *v1alpha1.RangeQuery, now time.Time) (Range, error) {
	clock := clockAt(now)
	start, startErr := clock.read("rangeQuery.start", query.Start)
	end, endErr := clock.read("rangeQuery.end", query.End)
	period := Range{Start: start, End: end}
	return period, cmp.Or(startErr, endErr, readDuration("rangeQuery.step", cmp.Or(query.Step, "0"), time.Millisecond, &period.Step))
}
