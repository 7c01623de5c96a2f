package dashboard

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const switchesPerPage = 100

// feed is traffic switches of many Rollouts, latest first.
type feed struct {
	Switches []row
	// Next is the time of the latest one that has not fitted, or zero.
	Next time.Time
}

// switchFilter chooses switches. Its zero value takes all.
type switchFilter struct {
	// From and To are included.
	From, To  time.Time
	Namespace string
	// Cause is one of causes.
	Cause string
	// User is a part of the name.
	User string
}

// causes are who or what can have asked for a switch, and then the two ways back.
var causes = []string{
	string(v1alpha1.ByPerson), string(v1alpha1.ByStep), string(v1alpha1.ByGuard), string(v1alpha1.ByAnalysis),
	string(v1alpha1.ByFailover), string(v1alpha1.ByDeadline), string(v1alpha1.ByLeader), "abort", "rollback",
}

// causeSet has a bit for each of causes.
type causeSet uint16

func causeNamed(name string) causeSet {
	if i := slices.Index(causes, name); i >= 0 {
		return 1 << i
	}
	return 0
}

func causesOf(s *v1alpha1.TrafficSwitch) causeSet {
	return causeNamed(string(s.By)) | causeNamed(s.Cause)
}

// newFeed keeps only the latest that it has met so far, so most Rollouts cost one comparison.
func newFeed(rollouts []*rollout, filter switchFilter, length int, links []link) feed {
	type entry struct {
		time    time.Time
		rollout *rollout
		index   int
	}
	var latest []entry
	tooOld := func(t time.Time) bool {
		return t.Before(filter.From) || len(latest) > length && !t.After(latest[length].time)
	}
	cause, user := causeNamed(filter.Cause), strings.ToLower(filter.User)
	takes := func(causes causeSet, users string) bool {
		return causes&cause == cause && strings.Contains(users, user)
	}
	for _, r := range rollouts {
		if tooOld(r.lastSwitch) || !takes(r.causes, r.users) || filter.Namespace != "" && r.key.namespace != filter.Namespace {
			continue
		}
		history := r.Status.History
		for i := len(history) - 1; i >= 0 && !tooOld(history[i].Time.Time); i-- {
			if s := &history[i]; (filter.To.IsZero() || !s.Time.After(filter.To)) && takes(causesOf(s), strings.ToLower(s.User)) {
				at := sort.Search(len(latest), func(j int) bool { return latest[j].time.Before(s.Time.Time) })
				latest = slices.Insert(latest[:min(len(latest), length)], at, entry{s.Time.Time, r, i})
			}
		}
	}
	var f feed
	if len(latest) > length {
		f.Next, latest = latest[length].time, latest[:length]
	}
	for _, e := range latest {
		f.Switches = append(f.Switches, row{e.rollout, fragment{template: "feed-row", Index: e.index, SeveralClusters: len(links) > 1}})
	}
	return f
}

// switchesPage is the feed with its filters.
type switchesPage struct {
	switchFilter
	Search     string
	Links      []link
	Feed       feed
	Namespaces []string
	Causes     []string
	// Problem says what is wrong with the filter. Nothing is listed then.
	Problem string
	// Older is the address of the next page, or "".
	Older string
}

func newSwitchesPage(rollouts []*rollout, links []link, query url.Values) switchesPage {
	p := switchesPage{Search: query.Get("q"), Links: links, Causes: causes}
	p.Namespace, p.Cause, p.User = query.Get("namespace"), query.Get("cause"), strings.TrimSpace(query.Get("user"))
	namespaces := map[string]bool{p.Namespace: true}
	for _, r := range rollouts {
		namespaces[r.key.namespace] = true
	}
	delete(namespaces, "")
	p.Namespaces = slices.Sorted(maps.Keys(namespaces))

	parse := func(name string) time.Time {
		t, err := time.Parse(time.RFC3339, query.Get(name))
		if err != nil && query.Get(name) != "" {
			p.Problem = fmt.Sprintf("%s=%s is no time: write it like 2026-03-14T14:02:00Z.", name, query.Get(name))
		}
		return t
	}
	// Pages show a switch at 14:02:07.4 as 14:02:07, so a time without a fraction stands for its whole second.
	if p.From, p.To = parse("from"), parse("to"); !p.To.IsZero() && p.To.Nanosecond() == 0 {
		p.To = p.To.Add(time.Second - 1)
	}
	switch {
	case p.Cause != "" && !slices.Contains(causes, p.Cause):
		p.Problem = fmt.Sprintf("There is no cause %q: choose from %s.", p.Cause, strings.Join(causes, ", "))
	case !p.To.IsZero() && p.From.After(p.To):
		p.Problem = "From is later than To."
	case p.Problem == "":
		p.Feed = newFeed(search(rollouts, p.Search), p.switchFilter, switchesPerPage, links)
	}
	if !p.Feed.Next.IsZero() {
		query.Set("to", p.Feed.Next.Add(time.Nanosecond).UTC().Format(time.RFC3339Nano)) // never a whole second
		p.Older = "switches?" + query.Encode()
	}
	return p
}
