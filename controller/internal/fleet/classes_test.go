package fleet

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/skipper"
)

func TestWhichFleetsServeAClass(t *testing.T) {
	named := []Source{{Class: "internal", URL: "a"}, {Class: "public", URL: "b"}}
	for name, c := range map[string]struct {
		sources       []Source
		classes, want []string
	}{
		"its own":                       {named, []string{"public"}, []string{"public"}},
		"no class":                      {named, []string{""}, []string{"internal", "public"}},
		"no route yet":                  {named, nil, []string{"internal", "public"}},
		"a route of each kind":          {named, []string{"public", "internal"}, []string{"internal", "public"}},
		"a class that none has":         {named, []string{"pubilc"}, []string{"internal", "public"}},
		"the same, with a fleet for it": {append(named, Source{URL: "c"}), []string{"other"}, []string{""}},
		"its own, beside that fleet":    {append(named, Source{URL: "c"}), []string{"public"}, []string{"public"}},
	} {
		if got := New(Config{Sources: c.sources}).serving(c.classes...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEachFleetAnswersOnlyForItsClass(t *testing.T) {
	internal, public := newFakeSkipper(t), newFakeSkipper(t)
	public.route("public")
	c := NewConfirmer(New(Config{Sources: []Source{{Class: "internal", URL: internal.URL}, {Class: "public", URL: public.URL}}}), func(types.NamespacedName) {})
	runInBackground(t, c.Run)
	shows := func(class string, routes int) Check {
		return Check{class, func(table *skipper.Table) error {
			if len(table.Counted(shop).ByWeight) != routes {
				return errors.New("shows other routes")
			}
			return nil
		}}
	}
	c.Await(shop, &traffic.Plan{Name: "two kinds"}, time.Time{}, shows("internal", 2), shows("public", 1))
	eventually(t, "each fleet has passed its own check", func() bool { return c.Verdict(shop).Passed })

	public.Close()
	c.Await(shop, &traffic.Plan{Name: "internal"}, time.Time{}, shows("internal", 2))
	c.Await(cart, &traffic.Plan{}, time.Time{}, served)
	eventually(t, "only the route without a class waits for the dead fleet", func() bool {
		return c.Verdict(shop).Passed && strings.Contains(c.Verdict(cart).Pending, public.URL)
	})
}

func TestTheGuardSeesByTheRolloutsOwnFleet(t *testing.T) {
	internal, public := newFakeSkipper(t), newFakeSkipper(t)
	public.Close()
	g := NewGuard(New(Config{Sources: []Source{{Class: "internal", URL: internal.URL}, {Class: "public", URL: public.URL}}}), func(types.NamespacedName) {})
	g.interval = time.Millisecond
	g.Watch(shop, "uid", comparison(), "internal")
	g.Watch(cart, "uid", comparison(), "public")
	runInBackground(t, g.Run)
	eventually(t, "one sees, and the other names its Skipper", func() bool {
		seeing, blind := g.Report(shop, "uid"), g.Report(cart, "uid")
		return seeing.Seeing && seeing.Problem == "" && !blind.Seeing && strings.Contains(blind.Problem, public.URL)
	})
}
