package dashboard

import (
	"cmp"
	"slices"
	"time"
)

// chart is each revision's weight over time. Positions and sizes are percentages of the plot.
type chart struct {
	Periods []period
	Legend  []revision
}

// period is a stretch of time with constant weights.
type period struct {
	X, Width float64
	// Switch began it. The first period has none if the history does not reach back to its start.
	Switch  *trafficSwitch
	Lasted  time.Duration
	Ongoing bool
	Shares  []share
}

// share is one revision's part of a bar or a period.
type share struct {
	revision
	Offset, Weight float64
}

// Top is where the share's upper edge is, when shares are stacked from the bottom.
func (s share) Top() float64 { return max(0, 100-s.Offset-s.Weight) }

// stack lays shares end to end, newest revision first, so that a release grows from the baseline.
func stack(shares []share) []share {
	shares = slices.DeleteFunc(shares, func(s share) bool { return s.Weight <= 0 })
	slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.Number, a.Number) })
	for i := 1; i < len(shares); i++ {
		shares[i].Offset = shares[i-1].Offset + shares[i-1].Weight
	}
	return shares
}

func newChart(switches []trafficSwitch, now time.Time) chart {
	var c chart
	if len(switches) == 0 {
		return c
	}
	if earlier := switches[0].shares(func(m move) float64 { return m.Before }); len(earlier) > 0 {
		c.Periods = append(c.Periods, period{Shares: earlier})
	}
	for i := range switches {
		p := period{Switch: &switches[i], Ongoing: i == len(switches)-1}
		end := now
		if !p.Ongoing {
			end = switches[i+1].Time
		}
		p.Lasted = max(0, end.Sub(p.Switch.Time))
		p.Shares = p.Switch.shares(func(m move) float64 { return m.After })
		c.Periods = append(c.Periods, p)
	}
	layOut(c.Periods)

	for _, p := range c.Periods {
		for _, s := range p.Shares {
			if !slices.ContainsFunc(c.Legend, func(listed revision) bool { return listed.Hash == s.Hash && listed.Name() == s.Name() }) {
				c.Legend = append(c.Legend, s.revision)
			}
		}
	}
	slices.SortStableFunc(c.Legend, func(a, b revision) int { return cmp.Compare(a.Number, b.Number) })
	return c
}

// layOut gives each period a width in proportion to its length, but within a factor of two of the median.
// On a linear scale, a release of ten minutes would vanish beside the quiet week before it.
func layOut(periods []period) {
	var lengths []time.Duration
	for _, p := range periods {
		if p.Switch != nil {
			lengths = append(lengths, p.Lasted)
		}
	}
	slices.Sort(lengths)
	median := max(lengths[(len(lengths)-1)/2].Seconds(), 1)

	var total, x float64
	for i, p := range periods {
		periods[i].Width = min(max(p.Lasted.Seconds(), median/2), median*2)
		if p.Ongoing {
			periods[i].Width = max(periods[i].Width, median) // the present matters most
		}
		total += periods[i].Width
	}
	for i := range periods {
		periods[i].X, periods[i].Width = x, periods[i].Width*100/total
		x += periods[i].Width
	}
}
