package skipper

import (
	"cmp"
	"context"
	"io"
	"math/bits"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"

	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/internal/owned"
)

const (
	// requestCost is in routes: Skipper takes 0.2 ms for a request, and 0.02 ms for each route that it lists.
	requestCost = 10
	// margin is how far routes may have moved since they were last seen, and still be found by one request.
	margin = 4
	// maxRemembered is in prefixes, of which a Rollout has six.
	maxRemembered = 20_000
	// maxSightings is how many different tables a prefix is remembered in.
	maxSightings = 3
)

// Finder reads only some Rollouts' routes. It remembers where they were, and looks there first in any Skipper.
// It is safe for concurrent use.
type Finder struct {
	client    *http.Client
	sightings *lru.Cache // []sighting by prefix, the latest first
}

// sighting is where a prefix was in a table of some size. Skippers with as many routes probably have the same ones.
type sighting struct {
	place span
	total int
}

// NewFinder returns a Finder that has seen nothing.
func NewFinder(client *http.Client) *Finder {
	return &Finder{client, lru.New(maxRemembered)}
}

// Head costs a Skipper nothing, whatever its size.
func (f *Finder) Head(ctx context.Context, baseURL string) (head Head, err error) {
	err = lister{client: f.client, baseURL: baseURL}.request(ctx, http.MethodHead, "", func(got Head, _ io.Reader) error {
		head = got
		return nil
	})
	return head, err
}

// Find returns a table with all the routes of some Rollouts, their trials' included. head is only a guide.
//
// The routes of each prefix come from one answer that also has a neighbour on each side. So none is missed or mixed with
// an earlier one, however the table changes meanwhile. Where searching would cost more than the whole table, it reads that.
func (f *Finder) Find(ctx context.Context, baseURL string, head Head, rollouts []types.NamespacedName) (*Table, error) {
	prefixes := idPrefixes(rollouts)
	s := newSearch(lister{f.client, baseURL, prefixes}, head.Routes)
	guesses, unknown := f.guess(prefixes, head.Routes)
	if head.Timestamp != "" && estimate(guesses, unknown, head.Routes) < head.Routes {
		if err := s.narrowly(ctx, guesses); err != nil {
			return nil, err
		}
	}
	if slices.Contains(s.found, nil) {
		if err := s.look(ctx, span{0, maxRoutes}); err != nil {
			return nil, err
		}
	}
	var routes []route
	for i, w := range s.found {
		routes = append(routes, w.routes[i]...)
		f.remember(prefixes[i], sighting{w.places[i], w.total})
	}
	return newTable(routes), nil
}

// idPrefixes begin the id of every route that Skipper can make of the Rollouts' objects: the main ones, the extra ones and
// trials, of both kinds, with their east-west variants. Those of shop also fit shop-admin's, which only costs reading them.
func idPrefixes(rollouts []types.NamespacedName) (prefixes []string) {
	for _, rollout := range rollouts {
		main, extra := layout.Symbol(rollout.Name)+"_", layout.Symbol(owned.ExtraPrefix(rollout.Name))
		for !strings.HasPrefix(extra, main) { // an extra object has only the start of a long name
			main = main[:len(main)-1]
		}
		for _, kind := range []string{"kube_", "kube_rg__", "kube_rg__internal_", "kubeew_", "kubeew_rg__", "kubeew_rg__internal_"} {
			prefixes = append(prefixes, kind+layout.Symbol(rollout.Namespace)+"__"+main)
		}
	}
	slices.Sort(prefixes)
	var distinct []string
	for _, prefix := range prefixes {
		if len(distinct) == 0 || !strings.HasPrefix(prefix, distinct[len(distinct)-1]) {
			distinct = append(distinct, prefix)
		}
	}
	return distinct
}

// guess returns the windows that would cover the prefixes where they were last seen, and counts those that never were.
func (f *Finder) guess(prefixes []string, total int) (guesses []span, unknown int) {
	var all []span
	distance := func(s sighting) int { return max(s.total-total, total-s.total) }
	for _, prefix := range prefixes {
		if seen := f.recall(prefix); len(seen) == 0 {
			unknown++
		} else {
			all = append(all, slices.MinFunc(seen, func(a, b sighting) int { return distance(a) - distance(b) }).place.widened())
		}
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.offset, b.offset) })
	for _, next := range all {
		if n := len(guesses); n > 0 && next.offset <= guesses[n-1].end()+requestCost {
			guesses[n-1].length = max(guesses[n-1].length, next.end()-guesses[n-1].offset)
		} else {
			guesses = append(guesses, next)
		}
	}
	return guesses, unknown
}

func (s span) widened() span {
	offset := max(0, s.offset-margin)
	return span{offset, s.end() + margin - offset}
}

// estimate is the cost of a search, in routes. At least half of the unknown prefixes are found beside another, since most
// Skippers have no east-west route, and each bisection narrows the next.
func estimate(guesses []span, unknown, total int) (cost int) {
	for _, guess := range guesses {
		cost += requestCost + guess.length
	}
	if bisections := (unknown + 1) / 2; bisections > 0 {
		cost += bisections * (requestCost + 1) * (bits.Len(uint(total/bisections)) + 1)
	}
	return cost
}

func (f *Finder) recall(prefix string) []sighting {
	value, _ := f.sightings.Get(prefix)
	seen, _ := value.([]sighting)
	return seen
}

func (f *Finder) remember(prefix string, latest sighting) {
	seen := []sighting{latest}
	for _, earlier := range f.recall(prefix) {
		if earlier.total != latest.total && len(seen) < maxSightings {
			seen = append(seen, earlier)
		}
	}
	f.sightings.Add(prefix, seen)
}
