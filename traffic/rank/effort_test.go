package rank

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/zalando/skipper/eskip"
)

func onPath(hosts []string, pattern string) Claim {
	claim, _ := New(hosts, "", []*eskip.Predicate{{Name: "PathRegexp", Args: []any{pattern}}})
	return claim
}

func TestOneNamespaceGetsOnlyItsShareOfTheWork(t *testing.T) {
	flood := &Object{Party: Party{Namespace: "flood"}}
	for i := range 5000 {
		flood.Claims = append(flood.Claims, onPath(nil, fmt.Sprintf("a.{16}%d", i)))
	}
	other := &Object{Party: Party{Namespace: "other"}, Claims: []Claim{onPath(nil, "^/(cart|shop)")}}
	own := &Rollout{Routes: []*Routes{{Claims: []Claim{onPath([]string{"a"}, "^/api")}}}}
	for range 2 { // the second time with a cache
		n := newNeighbourhood([]*Rollout{own}, []*Object{flood, other})
		if met := n.meetings(n.entries[0]); len(met) != len(flood.Claims) {
			t.Errorf("it meets %d routes, want all of the flood's and no other", len(met))
		}
		if explored := len(n.entries[1].effort.charged); explored != maxEffort/maxSteps {
			t.Errorf("%d expressions were explored", explored)
		}
	}
}

func TestARolloutsOwnRoutesGetOnlyTheirShareOfTheWork(t *testing.T) {
	routes := &Routes{}
	for i := range 200 {
		routes.Claims = append(routes.Claims, onPath([]string{"a"}, fmt.Sprintf("a{1000}b{1000}c{1000}d{1000}e{1000}f{1000}%d", i)))
	}
	n := newNeighbourhood([]*Rollout{{Routes: []*Routes{routes}}}, nil)
	for _, e := range n.entries {
		n.meetings(e)
	}
	if first := n.entries[0]; len(first.effort.charged) != maxEffort/maxSteps || first.abroad.steps > 0 {
		t.Errorf("%d pairs were compared, and %d steps counted for neighbours", len(first.effort.charged), first.abroad.steps)
	}
}

func TestALongListOfHostsIsOnThoseAlone(t *testing.T) {
	var hosts []any
	for i := range 100 {
		hosts = append(hosts, fmt.Sprintf("%x.example.org", sha256.Sum224([]byte{byte(i)})))
	}
	list, _ := New(nil, "", []*eskip.Predicate{{Name: "HostAny", Args: hosts}})
	for host, want := range map[string]relation{hosts[7].(string): same, "shop.example.org": disjoint} {
		if own := onPath([]string{host}, "^/"); relate(&own, &list) != want {
			t.Errorf("on %s the relation is %d, want %d", host, relate(&own, &list), want)
		}
	}
}

func TestRepetitionsAreNotSpelledOut(t *testing.T) {
	pattern := "^/files/" + strings.Repeat("a{1000}", 3000)
	if program, err := outline(pattern); err != nil || len(program.Inst) > len(pattern) {
		t.Errorf("the outline is larger than the text, or fails with %v", err)
	}
	large, api, all := onPath(nil, pattern), onPath([]string{"a"}, "^/api"), onPath([]string{"a"}, "a$")
	if relate(&large, &api) != disjoint || relate(&large, &all) != crossing {
		t.Errorf("got the relations %d and %d", relate(&large, &api), relate(&large, &all))
	}
}
