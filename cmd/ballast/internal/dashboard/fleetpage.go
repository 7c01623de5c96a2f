package dashboard

import (
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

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
	// Restricted says that RBAC has chosen the Rollouts.
	Restricted bool
	// Known counts all Rollouts, Matching those that the search finds, and Listed those that are also in the phase.
	Known, Matching, Listed int
	Tiles                   []tile
	Rows                    []row
	// First and Last number the rows, from 1.
	First, Last int
	Feed        feed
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

// row is a Rollout's part of a list.
type row struct {
	*rollout
	fragment
}

// HTML renders it.
func (r row) HTML() (template.HTML, error) { return r.render(r.fragment) }

// newFleetPage takes over rollouts, which are sorted by name.
func newFleetPage(rollouts []*rollout, links []link, query url.Values) fleetPage {
	p := fleetPage{filter: filter{Search: query.Get("q")}, Links: links, Known: len(rollouts)}
	rollouts = search(rollouts, p.Search)
	p.Matching = len(rollouts)

	if phase := v1alpha1.Phase(query.Get("phase")); slices.Contains(phases, phase) {
		p.Phase = phase
	}
	counts := make([]int, len(phases))
	for _, r := range rollouts {
		counts[r.rank]++
	}
	for rank, phase := range phases {
		p.Tiles = append(p.Tiles, tile{phase, counts[rank]})
	}
	if p.Phase != "" {
		rollouts = slices.DeleteFunc(rollouts, func(r *rollout) bool { return r.Phase != p.Phase })
	}
	p.Listed = len(rollouts)

	page, _ := strconv.Atoi(query.Get("page")) // anything else is the first page
	p.Page = max(1, min(page, (p.Listed+rowsPerPage-1)/rowsPerPage))
	p.First, p.Last = (p.Page-1)*rowsPerPage+1, min(p.Page*rowsPerPage, p.Listed)
	for _, r := range troubleFirst(rollouts, p.Last)[p.First-1 : p.Last] {
		stale := slices.ContainsFunc(links, func(l link) bool { return l.Cluster == r.Cluster && !l.Live() })
		p.Rows = append(p.Rows, row{r, fragment{template: "fleet-row", Stale: stale, SeveralClusters: len(links) > 1}})
	}
	p.Feed = newFeed(rollouts, switchFilter{}, feedLength, links)
	return p
}

// troubleFirst sorts by phase. Only the first n of the result count, so it keeps no more of any phase.
func troubleFirst(rollouts []*rollout, n int) []*rollout {
	inPhase := make([][]*rollout, len(phases))
	for _, r := range rollouts {
		if len(inPhase[r.rank]) < n {
			inPhase[r.rank] = append(inPhase[r.rank], r)
		}
	}
	return slices.Concat(inPhase...)
}

// search keeps the Rollouts that have every word of a text.
func search(rollouts []*rollout, text string) []*rollout {
	for term := range strings.FieldsSeq(strings.ToLower(text)) {
		rollouts = slices.DeleteFunc(rollouts, func(r *rollout) bool { return !strings.Contains(r.words, term) })
	}
	return rollouts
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
