package dashboard

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

var prod = []link{{Cluster: "prod", Listed: true}}

func stored(rollouts ...*v1alpha1.Rollout) (shown []*rollout) {
	for _, r := range rollouts {
		shown = append(shown, newRollout("prod", r.DeepCopy()))
	}
	slices.SortFunc(shown, func(a, b *rollout) int { return byName(a, b.key) })
	return shown
}

func fleetOf(query string, rollouts ...*v1alpha1.Rollout) fleetPage {
	values, _ := url.ParseQuery(query)
	return newFleetPage(stored(rollouts...), prod, values)
}

func TestTheFleetPutsTroubleFirstAndSearchesAllOfIt(t *testing.T) {
	rollouts := append(healthyFleet(120), shop(), healthy("web", shifted(5, 0, "")), healthy("zone", shifted(5, time.Hour, ""), aborted))
	for query, want := range map[string]struct {
		first []string
		rows  int
	}{
		"":                   {[]string{"zone", "shop", "web", "app-0000"}, 50},
		"page=2":             {[]string{"app-0047"}, 50},
		"page=99":            {[]string{"app-0097"}, 23},
		"page=-1":            {[]string{"zone"}, 50},
		"page=x&phase=x":     {[]string{"zone"}, 50},
		"phase=Paused":       {[]string{"shop"}, 1},
		"q=APP-0119":         {[]string{"app-0119"}, 1},
		"q=v3+store/&page=2": {[]string{"zone", "shop", "web"}, 3},
		"q=web:v3":           {[]string{"web"}, 1},
		"q=failed":           {[]string{"zone"}, 1},
		"q=.*":               {nil, 0},
	} {
		var names []string
		for _, row := range fleetOf(query, rollouts...).Rows {
			names = append(names, row.Name)
		}
		if len(names) != want.rows || !slices.Equal(names[:len(want.first)], want.first) {
			t.Errorf("?%s lists %v, want %d rows that start with %v", query, names, want.rows, want.first)
		}
	}
}

func TestTheFeedHoldsTheLatestSwitchesOfTheWholeFleet(t *testing.T) {
	rollouts := healthyFleet(100)
	var want []string
	for i := feedLength + 5; i > 0; i-- {
		cause := fmt.Sprint(i, " minutes ago")
		shifted(float64(i), time.Duration(i)*time.Minute, cause)(rollouts[99-i%3*30])
		want = slices.Insert(want, 0, cause)
	}
	var got []string
	for _, s := range fleetOf("", rollouts...).Feed.Switches {
		got = append(got, s.SwitchAt(s.Index).Cause)
	}
	if !slices.Equal(got, want[:feedLength]) {
		t.Errorf("the feed is %q", got)
	}
}

func TestTheChartStacksWeightsAndKeepsShortPeriodsVisible(t *testing.T) {
	r := healthy("shop", shifted(0.1, 8*time.Minute, ""), shifted(10, 8*time.Minute, ""), shifted(50, 3*time.Minute, ""))
	c := newChart(newRollout("prod", r).switches(), time.Now())
	var got []string
	var x float64
	for _, p := range c.Periods {
		text := p.Lasted.Round(time.Hour).String()
		for _, s := range p.Shares {
			text += fmt.Sprintf(" %s:%.4g-%.4g", s.ShortName(), s.Offset, s.Offset+s.Weight)
		}
		got = append(got, text)
		if math.Abs(p.X-x) > 1e-9 || p.Width < 5 {
			t.Errorf("period %q lies at %v+%v, after one that ends at %v", text, p.X, p.Width, x)
		}
		x += p.Width
	}
	want := []string{"0s rev 1:0-100", "72h0m0s rev 2:0-100", "0s rev 3:0-0.1 rev 2:0.1-100", "0s rev 3:0-10 rev 2:10-100", "0s rev 3:0-50 rev 2:50-100"}
	if !slices.Equal(got, want) || math.Abs(x-100) > 1e-9 {
		t.Errorf("the periods are %q and end at %v, want %q", got, x, want)
	}
	if c.Periods[1].Width <= c.Periods[3].Width || c.Periods[3].Width <= c.Periods[2].Width {
		t.Error("a longer period is drawn no wider than a shorter one")
	}
}

func TestARevisionHasOneColourOfItsOwn(t *testing.T) {
	// Revision 3 was rolled back to as number 8, which would have the hue of revision 2.
	r := healthy("shop", shifted(10, time.Hour, ""), shifted(50, time.Minute, ""))
	r.Status.Traffic[1].Revision, r.Status.History[2].Weights[1].Revision = 2+hues, 2+hues
	byHue := map[string]string{}
	for _, p := range newChart(newRollout("prod", r).switches(), time.Now()).Periods {
		for _, s := range p.Shares {
			byHue[s.Hue] = s.Name()
		}
	}
	if want := map[string]string{"hue1": "rev 1", "hue2": "rev 2 · v2", "hue3": "rev 8 · v3"}; !maps.Equal(byHue, want) {
		t.Errorf("the hues are %v, want %v", byHue, want)
	}
}

func TestTheFeedIsFilteredAndPaged(t *testing.T) {
	rollouts := append(healthyFleet(switchesPerPage),
		healthy("cart", in("other"), shifted(10, 3*time.Hour, "step 1/4"), caused(v1alpha1.ByStep, "", ""), aborted, caused(v1alpha1.ByLeader, "", "")),
		healthy("shop", shifted(10, 2*time.Hour, "step 1/4"), caused(v1alpha1.ByPerson, "Dev@example.org", ""), shifted(0, time.Hour, "abort"), caused(v1alpha1.ByPerson, "oncall", "")))
	at := func(since time.Duration) string { return ago(since).UTC().Format(time.RFC3339) }
	page := func(query string) switchesPage {
		values, _ := url.ParseQuery(query)
		return newSwitchesPage(stored(rollouts...), prod, values)
	}
	asShown := rollouts[len(rollouts)-1].Status.History[2].Time.UTC().Format(time.RFC3339)
	for query, want := range map[string]string{
		"from=" + asShown + "&to=" + asShown:                        "shop abort",
		"from=" + at(4*time.Hour):                                   "cart abort, shop abort, shop step 1/4, cart step 1/4",
		"from=" + at(150*time.Minute) + "&to=" + at(30*time.Minute): "shop abort, shop step 1/4",
		"namespace=other":                                           "cart abort, cart step 1/4, cart promotion",
		"cause=leader":                                              "cart abort",
		"cause=abort":                                               "cart abort, shop abort",
		"cause=person&user=dev@":                                    "shop step 1/4",
		"cause=abort&q=shop":                                        "shop abort",
		"user=nobody":                                               "",
		"from=14:02":                                                "from=14:02 is no time",
		"cause=luck":                                                "There is no cause",
		"from=" + at(0) + "&to=" + at(time.Hour):                    "From is later",
	} {
		p := page(query)
		var got []string
		for _, s := range p.Feed.Switches {
			got = append(got, s.Name+" "+s.SwitchAt(s.Index).Cause)
		}
		if strings.Join(got, ", ") != want && (want == "" || !strings.HasPrefix(p.Problem, want)) {
			t.Errorf("?%s gives %q %s, want %s", query, got, p.Problem, want)
		}
	}
	first := page("")
	if second := page(strings.TrimPrefix(first.Older, "switches?")); len(first.Feed.Switches) != switchesPerPage || len(second.Feed.Switches) != 6 || second.Older != "" {
		t.Errorf("the pages have %d and %d of 106 switches", len(first.Feed.Switches), len(second.Feed.Switches))
	}
}

func TestWhatIsUnusualIsShownAndFound(t *testing.T) {
	releasing := shifted(10, 0, "")
	for text, r := range map[string]*v1alpha1.Rollout{
		"shop:v2":                     healthy("a", withPast(""), releasing, aborted),
		"shop:v4":                     healthy("a", releasing, replaced, func(r *v1alpha1.Rollout) { r.Spec.Template = nil }),
		"aborted":                     healthy("a", releasing, aborted, heldFor(v1alpha1.ReasonInvalidSpec, "invalid spec")),
		"frozen":                      healthy("a", frozen),
		"route on trial":              healthy("a", heldFor(v1alpha1.ReasonTryingRoute, "")),
		"behind its leader":           healthy("a", heldFor(v1alpha1.ReasonBehindLeader, "")),
		"Skipper 10.2.0.7:9911 lags":  healthy("a", heldFor("", "waiting for the router: Skipper http://10.2.0.7:9911 does not show it")),
		"Skipper [fd00::7]:9911 lags": healthy("a", heldFor("", "cannot read the routes of Skipper http://[fd00::7]:9911: refused")),
		"being deleted":               healthy("a", func(r *v1alpha1.Rollout) { r.DeletionTimestamp = new(metav1.Now()) }),
	} {
		rows := fleetOf("q="+url.QueryEscape(text), r, healthy("b")).Rows
		if len(rows) != 1 {
			t.Errorf("a search for %s finds %d", text, len(rows))
		} else if cells, err := rows[0].HTML(); err != nil || !strings.Contains(string(cells), ">"+text+"<") {
			t.Errorf("%s is not shown: %v %s", text, err, cells)
		}
	}
}

func TestAMessageCallsARevisionByItsName(t *testing.T) {
	r := healthy("shop", shifted(10, 0, ""), heldFor("", "waiting for shop-"+newHash+": pod shop-"+newHash+"-x7k2p is not ready; see shop-"+oldHash+"."))
	r.Status.Traffic[1].Version = "v2"
	if got, want := newRollout("prod", r).Message, "waiting for rev 3 · v2: pod shop-"+newHash+"-x7k2p is not ready; see rev 2 · v2."; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASwitchKeepsItsNumbersAndSaysWhoCausedIt(t *testing.T) {
	r := healthy("shop", shifted(10, time.Hour, "step 1/4"), caused(v1alpha1.ByStep, "", ""),
		aborted, caused(v1alpha1.ByGuard, "", "errors"), aborted, caused(v1alpha1.ByPerson, "oncall", ""))
	r.Status.Traffic[0].Revision = 4 // as after an undo
	var got []string
	for _, s := range newRollout("prod", r).switches()[1:] {
		got = append(got, s.Title()+": "+s.Moves[1].Name())
	}
	if want := []string{"step 1/4: rev 2 · v2", "abort by the guard: rev 2 · v2", "abort by oncall: rev 2 · v2"}; !slices.Equal(got, want) {
		t.Errorf("the switches are %q, want %q", got, want)
	}
}
