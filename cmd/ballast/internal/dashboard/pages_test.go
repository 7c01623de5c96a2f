package dashboard

import (
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func fleetOf(query string, rollouts ...*v1alpha1.Rollout) fleetPage {
	var shown []*rollout
	for _, r := range rollouts {
		shown = append(shown, newRollout("prod", r.DeepCopy()))
	}
	values, _ := url.ParseQuery(query)
	return newFleetPage(shown, []link{{Cluster: "prod", Listed: true}}, values)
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
	for _, s := range fleetOf("", rollouts...).Feed {
		got = append(got, s.Cause)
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
			text += fmt.Sprintf(" %s:%.4g-%.4g", s.Name(), s.Offset, s.Offset+s.Weight)
		}
		got = append(got, text)
		if math.Abs(p.X-x) > 1e-9 || p.Width < 5 {
			t.Errorf("period %q lies at %v+%v, after one that ends at %v", text, p.X, p.Width, x)
		}
		x += p.Width
	}
	want := []string{"0s rev 1:0-100", "72h0m0s v2:0-100", "0s v3:0-0.1 v2:0.1-100", "0s v3:0-10 v2:10-100", "0s v3:0-50 v2:50-100"}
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
	if want := map[string]string{"hue1": "rev 1", "hue2": "v2", "hue3": "v3"}; !maps.Equal(byHue, want) {
		t.Errorf("the hues are %v, want %v", byHue, want)
	}
}

func TestOnlyCommandsThatCanActAreOffered(t *testing.T) {
	byHand := func(r *v1alpha1.Rollout) { r.Spec.Traffic = make([]v1alpha1.TrafficTarget, 1) }
	releasing := shifted(10, 0, "")
	for name, test := range map[string]struct {
		rollout *v1alpha1.Rollout
		want    offers
	}{
		"healthy":         {healthy("a"), offers{}},
		"held by hand":    {healthy("a", func(r *v1alpha1.Rollout) { r.Spec.Paused = true }), offers{Promote: true}},
		"moving":          {healthy("a", releasing), offers{PromoteFull: true, Abort: true, SetWeight: true}},
		"at a pause":      {shop(), offers{Promote: true, PromoteFull: true, Abort: true, SetWeight: true}},
		"aborted":         {healthy("a", releasing, aborted), offers{Retry: true, SetWeight: true}},
		"manual weights":  {healthy("a", releasing, pausedAt(1), byHand), offers{Abort: true, SetWeight: true, HandBack: true}},
		"after a release": {healthy("a", withPast("")), offers{Rollback: true}},
		"in the next":     {healthy("a", withPast(""), releasing), offers{PromoteFull: true, Abort: true, SetWeight: true}},
		"in an undo":      {healthy("a", releasing, func(r *v1alpha1.Rollout) { r.Status.PreviousStableRS = newHash }), offers{PromoteFull: true, Abort: true, Rollback: true, SetWeight: true}},
		"no router":       {healthy("a", releasing, func(r *v1alpha1.Rollout) { r.Spec.Ingress = nil }), offers{PromoteFull: true, Abort: true}},
	} {
		if got := offersFor(newRollout("prod", test.rollout)); got != test.want {
			t.Errorf("%s: offers %+v, want %+v", name, got, test.want)
		}
	}
}

func TestASwitchKeepsItsNumbersAndSaysWhoCausedIt(t *testing.T) {
	r := healthy("shop", shifted(10, time.Hour, "step 1/4"), caused(v1alpha1.ByStep, "", ""),
		aborted, caused(v1alpha1.ByGuard, "", "errors"), aborted, caused(v1alpha1.ByPerson, "oncall", ""))
	r.Status.Traffic[0].Revision = 4 // as after an undo
	var got []string
	for _, s := range newRollout("prod", r).switches()[1:] {
		got = append(got, s.Title()+": "+s.Moves[1].FullName())
	}
	if want := []string{"step 1/4: rev 2 · v2", "abort by the guard: rev 2 · v2", "abort by oncall: rev 2 · v2"}; !slices.Equal(got, want) {
		t.Errorf("the switches are %q, want %q", got, want)
	}
}
