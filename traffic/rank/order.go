package rank

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/zalando/skipper/eskip"
)

// tree is a Path or PathSubtree predicate, or none. Skipper looks these up before it compares priorities.
type tree struct {
	path    string
	subtree bool
}

// segments leaves out what does not change the node. open says that any further segments fit.
func (t tree) segments() (segments []string, open bool) {
	segments = strings.FieldsFunc(t.path, func(r rune) bool { return r == '/' })
	if last := len(segments) - 1; last >= 0 && segments[last][0] == '*' {
		return segments[:last], true
	}
	return segments, t.subtree
}

func isWildcard(segment string) bool { return segment[0] == ':' }

func (t tree) isPlain() bool {
	segments, open := t.segments()
	return open && !slices.ContainsFunc(segments, isWildcard)
}

func (t tree) pattern() string {
	segments, open := t.segments()
	for i, segment := range segments {
		if segments[i] = regexp.QuoteMeta(segment); isWildcard(segment) {
			segments[i] = "[^/]+"
		}
	}
	path := "^/" + strings.Join(segments, "/")
	switch {
	case !open && len(segments) > 0:
		return path + "/?$" // Skipper can be told to ignore the last slash
	case !open:
		return path + "$"
	case len(segments) > 0:
		return path + "(?:/|$)"
	}
	return path
}

// compare is positive if Skipper tries t first for a path that fits both, and zero if their priorities decide.
func (t tree) compare(other tree) int {
	if t.path == "" || other.path == "" {
		return cmp.Compare(len(t.path), len(other.path))
	}
	own, _ := t.segments()
	others, _ := other.segments()
	return slices.CompareFunc(own, others, func(a, b string) int { return compareBools(isWildcard(b), isWildcard(a)) })
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// Ties compares the paths of one Ingress, as predicates. For each it returns the index of an earlier one that fits some of its
// requests without Skipper's path tree deciding between them, or -1.
func Ties(paths [][]*eskip.Predicate) (earlier []int) {
	var claims []*Claim
	shared := newEffort()
	for _, predicates := range paths {
		claim, _ := New([]string{"host"}, "", predicates)
		claim.effort = shared
		earlier = append(earlier, slices.IndexFunc(claims, func(other *Claim) bool {
			return claim.tree.compare(other.tree) == 0 && relate(&claim, other) != disjoint
		}))
		claims = append(claims, &claim)
	}
	return earlier
}

// plainHTTPBonus is what Skipper adds to the copy of a route that it makes for plain HTTP.
const plainHTTPBonus = 1001

// ceiling is the highest priority of any variant, as another route meets it.
func (c *Claim) ceiling(other *Claim) int {
	if c.PlainHTTP && !other.PlainHTTP {
		return c.priority + c.Top + plainHTTPBonus
	}
	return c.priority + c.Top
}

// beats reports whether c gets every request that fits both, at all steps of either. Skipper breaks a tie anew with each table.
func (c *Claim) beats(other *Claim) bool {
	return cmp.Or(c.tree.compare(other.tree), cmp.Compare(c.priority, other.ceiling(c))) > 0
}

func (c Claim) atRest() *Claim {
	c.Top = c.Rest
	return &c
}

// compareWritten orders claims as Skipper would their priorities, and then from the wider to the narrower.
func compareWritten(a, b *Claim) int {
	return cmp.Or(
		compareBools(b.notFound, a.notFound), cmp.Compare(a.priority, b.priority), cmp.Compare(len(a.tests), len(b.tests)),
		cmp.Compare(len(a.stem()), len(b.stem())), compareBools(b.plain, a.plain),
		cmp.Compare(len(strings.Join(b.patterns(methodSubject), "")), len(strings.Join(a.patterns(methodSubject), ""))),
	)
}

// Place is what Ballast adds to one of a Rollout's routes, and to all its variants, so that it stands above a neighbour's.
type Place struct {
	Weight int `json:"weight,omitempty"`
	// Path is the neighbour's, if that is in Skipper's path tree and the route is not. It takes no request from the route.
	Path    string `json:"path,omitempty"`
	Subtree bool   `json:"subtree,omitempty"`
}

// Tree returns the predicate for Path, if there is one.
func (p Place) Tree() []*eskip.Predicate {
	switch {
	case p.Path == "":
		return nil
	case p.Subtree:
		return []*eskip.Predicate{{Name: "PathSubtree", Args: []any{p.Path}}}
	}
	return []*eskip.Predicate{{Name: "Path", Args: []any{p.Path}}}
}

// Places are those of a Rollout's routes, by Rule. A route that stands as it was written has no entry.
type Places map[int]Place

func (c Claim) at(p Place) *Claim {
	if c.priority += p.Weight; p.Path != "" {
		c.tree = tree{p.Path, p.Subtree}
	}
	return &c
}

// above returns the lowest place, from p up, at which c beats another claim. It returns p if there is none.
func (c *Claim) above(other *Claim, p Place) Place {
	placed := c.at(p)
	if placed.beats(other) {
		return p
	}
	if placed.tree.compare(other.tree) < 0 {
		if c.tree.path != "" || c.SharesRule || !payer(c, other).comparePatterns(append(c.patterns(pathSubject), anyPath), []string{other.tree.pattern()}).within() {
			return p
		}
		p.Path, p.Subtree = other.tree.path, other.tree.subtree
	}
	p.Weight = max(p.Weight, other.ceiling(c)+1-c.priority)
	return p
}
