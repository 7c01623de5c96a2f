package pass

import (
	"strings"
	"testing"
)

func withPaths(pathType string, paths ...string) string {
	return onIngress("paths: [{pathType: " + pathType + ", path: " + strings.Join(paths, "}, {pathType: "+pathType+", path: ") + "}]")
}

func TestSeveralPathsBesideAnotherRollout(t *testing.T) {
	const byRegexp = "ImplementationSpecific"
	for name, test := range map[string]struct{ old, later, oldHas, laterHas, told string }{
		"prefixes in a whole host":      {onIngress(), withPaths("Prefix", "/api", "/cart"), "", "", ""},
		"one of them is taken":          {onIngress("path: /cart"), withPaths("Prefix", "/api", "/cart"), "", "no route", sameAsOld},
		"one of them needs a weight":    {onIngress("path: /api"), withPaths(byRegexp, "/cart", "/api/v2"), "", "Weight(3)", ""},
		"each is inside one of another": {withPaths(byRegexp, "/a", "/b/x"), withPaths(byRegexp, "/a/x", "/b"), "Weight(3)", "no route", "held: "},
		"no room in a subtree":          {onGroup("{pathSubtree: /}"), withPaths(byRegexp, "/api", "/cart"), "", "no route", "held: this route cannot be placed above"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStreet(t)
			old := s.apply("old", test.old)
			s.settle()
			later := s.apply("team/later", test.later)
			s.settle()
			s.expect(later, test.laterHas, test.told)
			s.expect(old, test.oldHas, "")
		})
	}
}

func TestTwoThatServeAndAreEachInsideTheOtherComeToRest(t *testing.T) {
	s := newStreet(t)
	s.writeUnasked(s.apply("one", withPaths("ImplementationSpecific", "/a", "/b/x")))
	s.writeUnasked(s.apply("two", withPaths("ImplementationSpecific", "/a/x", "/b")))
	s.settle()
	if s.told["one"]+s.told["two"] == "" {
		t.Error("neither is told that it has the other's requests")
	}
}
