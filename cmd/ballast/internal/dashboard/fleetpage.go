package dashboard

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// A page holds this much however large the fleet is, which keeps it quick. Searches cover all of it.
const (
	rowsPerPage = 50
	feedLength  = 12
)

// fleetPage lists the Rollouts of all clusters.
type fleetPage struct {
	filter
	Links []link
	// Known counts all Rollouts, Matching those that the search finds, and Listed those that are also in the phase.
	Known, Matching, Listed int
	Tiles                   []tile
	Rows                    []row
	// First and Last number the rows, from 1.
	First, Last int
	Feed        []trafficSwitch
}

// filter is what the URL asks of the fleet.
type filter struct {
	Search string
	Phase  v1alpha1.Phase
	Page   int
}

type tile struct {
	Phase v1alpha1.Phase
	Count int
}

type row struct {
	*rollout
	Stale bool
}

func newFleetPage(rollouts []*rollout, links []link, query url.Values) fleetPage {
	p := fleetPage{filter: filter{Search: query.Get("q")}, Links: links, Known: len(rollouts)}
	terms := strings.Fields(strings.ToLower(p.Search))
	rollouts = slices.DeleteFunc(rollouts, func(r *rollout) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(r.words, term) })
	})
	p.Matching = len(rollouts)

	counts := map[v1alpha1.Phase]int{}
	for _, r := range rollouts {
		counts[r.Phase]++
	}
	for _, phase := range phases {
		p.Tiles = append(p.Tiles, tile{phase, counts[phase]})
	}
	if phase := v1alpha1.Phase(query.Get("phase")); slices.Contains(phases, phase) {
		p.Phase = phase
		rollouts = slices.DeleteFunc(rollouts, func(r *rollout) bool { return r.Phase != phase })
	}
	p.Listed = len(rollouts)

	slices.SortFunc(rollouts, troubleFirst)
	page, _ := strconv.Atoi(query.Get("page")) // anything else is the first page
	p.Page = max(1, min(page, (p.Listed+rowsPerPage-1)/rowsPerPage))
	p.First, p.Last = (p.Page-1)*rowsPerPage+1, min(p.Page*rowsPerPage, p.Listed)
	for _, r := range rollouts[p.First-1 : p.Last] {
		stale := slices.ContainsFunc(links, func(l link) bool { return l.Cluster == r.Cluster && !l.Live() })
		p.Rows = append(p.Rows, row{r, stale})
	}
	p.Feed = latestSwitches(rollouts)
	return p
}

func troubleFirst(a, b *rollout) int {
	return cmp.Or(
		cmp.Compare(slices.Index(phases, a.Phase), slices.Index(phases, b.Phase)),
		strings.Compare(a.Name, b.Name),
		strings.Compare(a.Namespace, b.Namespace),
		strings.Compare(a.Cluster, b.Cluster),
	)
}

// latestSwitches reorders rollouts. The latest n switches all belong to the n Rollouts that switched last.
func latestSwitches(rollouts []*rollout) []trafficSwitch {
	lastSwitch := func(r *rollout) time.Time {
		if history := r.Status.History; len(history) > 0 {
			return history[len(history)-1].Time.Time
		}
		return time.Time{}
	}
	slices.SortStableFunc(rollouts, func(a, b *rollout) int { return lastSwitch(b).Compare(lastSwitch(a)) })
	var feed []trafficSwitch
	for _, r := range rollouts[:min(len(rollouts), feedLength)] {
		feed = append(feed, newestFirst(r.switches())...)
	}
	slices.SortStableFunc(feed, func(a, b trafficSwitch) int { return b.Time.Compare(a.Time) })
	return feed[:min(len(feed), feedLength)]
}

func newestFirst[T any](entries []T) []T {
	entries = slices.Clone(entries)
	slices.Reverse(entries)
	return entries
}

// AllLive reports whether an empty list can be taken at its word.
func (p fleetPage) AllLive() bool {
	return !slices.ContainsFunc(p.Links, func(l link) bool { return !l.Live() })
}

// InPhase returns the URL of the same search in a phase, or with "" in all.
func (f filter) InPhase(phase v1alpha1.Phase) string {
	return filter{Search: f.Search, Phase: phase}.Turned(0)
}

// Turned returns the URL that lies a number of pages further on.
func (f filter) Turned(pages int) string {
	query := url.Values{}
	if f.Search != "" {
		query.Set("q", f.Search)
	}
	if f.Phase != "" {
		query.Set("phase", string(f.Phase))
	}
	if f.Page+pages > 1 {
		query.Set("page", strconv.Itoa(f.Page+pages))
	}
	return (&url.URL{Path: "./", RawQuery: query.Encode()}).String()
}
