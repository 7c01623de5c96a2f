package fleet

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
)

// serving names the fleets that are asked about routes of some classes. A fleet's name is its class.
//
// Every Skipper serves a route without a class. For a class that no fleet has there is the fleet without one, and failing
// that all of them: they will not show the route, and so a misspelt class does not go live.
func (f *Fleet) serving(classes ...string) (fleets []string) {
	for _, class := range classes {
		switch {
		case class != "" && f.sources[class] != nil:
			fleets = append(fleets, class)
		case class != "" && f.sources[""] != nil:
			fleets = append(fleets, "")
		default:
			return f.all
		}
	}
	if len(fleets) == 0 {
		return f.all
	}
	slices.Sort(fleets)
	return slices.Compact(fleets)
}

// members are the Skippers of some fleets. They are not changed once made.
type members struct {
	// addresses are sorted. fleets says which of the fleets each is in.
	addresses []string
	fleets    map[string][]string
	// err says why they are not known. There are then none.
	err error
}

func (m members) has(address string) bool { return m.fleets[address] != nil }

// census finds each set of fleets' members once, however many Rollouts ask.
type census struct {
	addresses func(fleet string) ([]string, error)
	known     map[string]members
}

func (f *Fleet) newCensus(ctx context.Context) census {
	return census{func(name string) ([]string, error) { return f.addresses(ctx, name) }, map[string]members{}}
}

func (c census) of(fleets ...string) members {
	key := strings.Join(fleets, "\n")
	if m, ok := c.known[key]; ok {
		return m
	}
	m := members{fleets: map[string][]string{}}
	for _, name := range fleets {
		addresses, err := c.addresses(name)
		m.err = cmp.Or(m.err, err)
		for _, address := range addresses {
			m.fleets[address] = append(m.fleets[address], name)
		}
	}
	if m.err != nil {
		clear(m.fleets)
	}
	m.addresses = slices.Sorted(maps.Keys(m.fleets))
	c.known[key] = m
	return m
}
