package rank

import (
	"regexp"
	"strings"
	"testing"

	"github.com/zalando/skipper/eskip"
	"pgregory.net/rapid"
)

func claim(t *testing.T, predicates string) *Claim {
	t.Helper()
	c, ok := New([]string{"a"}, "", eskip.MustParsePredicates(predicates))
	if !ok {
		t.Fatalf("%s fits no request", predicates)
	}
	return &c
}

func TestHowRequestsLie(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want relation
	}{
		{`PathRegexp("^/.*$")`, `True()`, same},
		{`PathSubtree("/api")`, `PathRegexp("^(/api)")`, same},
		{`Path("/api/*rest")`, `PathSubtree("/api/")`, same},
		{`PathSubtree("/api")`, `PathSubtree("/apis")`, disjoint},
		{`PathRegexp("^/api")`, `PathSubtree("/apis")`, around},
		{`Path("/users/:id")`, `PathSubtree("/users")`, inside},
		{`Path("/users/:id")`, `Path("/:kind/7")`, crossing},
		{`Path("/users/:id")`, `Path("/users/:id/orders")`, disjoint},
		{`PathRegexp("(?i)^/ADMIN")`, `PathSubtree("/admin")`, around},
		{`PathRegexp("admin")`, `PathSubtree("/api")`, crossing},
		{`Method("GET")`, `Methods("get", "PUT")`, inside},
		{`Methods("GET", "PUT")`, `Methods("PUT", "POST")`, crossing},
		{`Header("A", "1")`, `HeaderRegexp("a", "^\\d+$")`, inside},
		{`Header("A", "1")`, `Header("B", "1")`, crossing},
		{`Cookie("c", "^a$")`, `Cookie("c", "^b$")`, disjoint},
		{`QueryParam("q", "x")`, `QueryParam("q")`, inside},
		{`Source("10.0.0.0/8") && Weight(3)`, `Source("10.0.0.0/8")`, same},
		{`Source("10.0.0.0/8")`, `Source("192.0.2.0/24")`, crossing},
		{`TrafficSegment(0, 0.5)`, `TrafficSegment(0.5, 1)`, disjoint},
		{`HostAny("b")`, `True()`, disjoint},
		// Telling these apart takes a million states.
		{`PathRegexp("a.{20}$")`, `PathRegexp("a.{20}$|b")`, crossing},
	} {
		if got := relate(claim(t, test.a), claim(t, test.b)); got != test.want {
			t.Errorf("%s to %s: got %03b, want %03b", test.a, test.b, got, test.want)
		}
	}
}

func TestPatternsCompareAsGoMatchesThem(t *testing.T) {
	pattern := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "/", "^", "$", ".", "a*", "[^a]", "(a|b/)", `\b`, "(?i:B)", "/?", "|"}), 0, 4),
		func(parts []string) string { return strings.Join(parts, "") })
	texts := []string{""}
	for i := 0; len(texts[i]) < 4; i++ {
		for _, letter := range "abB/" {
			texts = append(texts, texts[i]+string(letter))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := regexp.MustCompile(pattern.Draw(t, "a")), regexp.MustCompile(pattern.Draw(t, "b"))
		found := (*effort)(nil).comparePatterns([]string{a.String()}, []string{b.String()})
		program, _ := outline(a.String())
		prefix, open := literalPrefix(program)
		for _, text := range texts {
			if shown := relationOf(a.MatchString(text), b.MatchString(text)); found&shown != shown {
				t.Fatalf("got %03b, but %q shows %03b", found, text, shown)
			}
			if begins := strings.HasPrefix(text, prefix); a.MatchString(text) != begins && (open || !begins) {
				t.Fatalf("got the prefix %q (open: %t), but %q shows otherwise", prefix, open, text)
			}
		}
	})
}
