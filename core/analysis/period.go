package analysis

import (
	"cmp"
	"context"
	"time"

	"github.com/expr-lang/expr"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Range is a range query's period.
type Range struct {
	Start, End time.Time
	Step       time.Duration
}

// Period evaluates a range query's expressions.
func Period(query *v1alpha1.RangeQuery, now time.Time) (Range, error) {
	// The caller's clock stands in for the library's.
	clock := []expr.Option{expr.DisableBuiltin("now"), expr.Function("now", func(...any) (any, error) { return now, nil }, new(func() time.Time))}
	e := &evaluation{ctx: context.Background(), maxBytes: periodBytes}
	start, startErr := evaluate[time.Time](e, "rangeQuery.start", query.Start, nil, clock...)
	end, endErr := evaluate[time.Time](e, "rangeQuery.end", query.End, nil, clock...)
	period := Range{Start: start, End: end}
	return period, cmp.Or(startErr, endErr, readDuration("rangeQuery.step", cmp.Or(query.Step, "0"), time.Millisecond, &period.Step))
}
