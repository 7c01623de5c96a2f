package freeze

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func parse(t *testing.T, spec string) Rule {
	t.Helper()
	freeze := &v1alpha1.Freeze{}
	if err := yaml.Unmarshal([]byte("spec: {"+spec+"}"), freeze); err != nil {
		t.Fatal(err)
	}
	return Parse(freeze)
}

func TestAt(t *testing.T) {
	const (
		weekend = `{cron: "0 16 * * FRI", duration: 64h, timeZone: Europe/Berlin}`
		early   = `{cron: "30 2 * * *", duration: 1h, timeZone: Europe/Berlin}`
		days    = `from: "2030-01-10T00:00:00Z", until: "2030-01-12T12:00:00Z"`
	)
	// January 4, 2030 is a Friday. Berlin's clocks go forward on March 31, and back on October 27, at 01:00 UTC.
	for _, c := range []struct{ name, spec, now, want string }{
		{"no times", "", "01-01 00:00", "holds"},
		{"before from", days, "01-09 23:59", "begins 01-10 00:00"},
		{"at from", days, "01-10 00:00", "holds until 01-12 12:00"},
		{"at until", days, "01-12 12:00", "over"},
		{"before a window", "schedules: [" + weekend + "]", "01-04 14:59", "begins 01-04 15:00"},
		{"at its start", "schedules: [" + weekend + "]", "01-04 15:00", "holds until 01-07 07:00"},
		{"at its end", "schedules: [" + weekend + "]", "01-07 07:00", "begins 01-11 15:00"},
		{"a window before from", days + ", schedules: [" + weekend + "]", "01-05 00:00", "begins 01-11 15:00"},
		{"a window past until", days + ", schedules: [" + weekend + "]", "01-12 00:00", "holds until 01-12 12:00"},
		{"from in a window", `from: "2030-01-05T00:00:00Z", schedules: [` + weekend + "]", "01-04 20:00", "begins 01-05 00:00"},
		{"no window before until", `until: "2030-01-04T00:00:00Z", schedules: [` + weekend + "]", "01-02 00:00", "over"},
		{"UTC by default", `schedules: [{cron: "@daily", duration: 1h}]`, "01-02 00:30", "holds until 01-02 01:00"},
		{"windows that touch", "schedules: [" + weekend + `, {cron: "0 7 * * MON", duration: 2h}]`, "01-05 00:00", "holds until 01-07 09:00"},
		{"every minute of a weekend", `schedules: [{cron: "* * * * SAT,SUN", duration: 1m}]`, "01-05 00:00", "holds until 01-07 00:00"},
		{"windows without a gap", `schedules: [{cron: "0 * * * *", duration: 2h}]`, "01-05 00:00", "holds"},
		{"a weekend of 63 hours", "schedules: [" + weekend + "]", "03-30 00:00", "holds until 04-01 06:00"},
		{"a weekend of 65 hours", "schedules: [" + weekend + "]", "10-26 00:00", "holds until 10-28 07:00"},
		{"a start that the clocks skip", "schedules: [" + early + "]", "03-31 00:00", "begins 03-31 01:00"},
		{"just after that", "schedules: [" + early + "]", "03-31 01:00", "holds until 03-31 01:30"},
		{"a start that comes twice", "schedules: [" + early + "]", "10-27 01:10", "begins 10-27 01:30"},
		{"a wrong schedule beside a right one", "schedules: [" + weekend + ", {cron: never, duration: 1h}]", "01-02 00:00", "holds"},
		{"a wrong schedule after until", days + ", schedules: [{cron: never, duration: 1h}]", "02-01 00:00", "over"},
		{"a time that does not decode", "from: tomorrow, until: '2000-01-01T00:00:00Z'", "01-02 00:00", "holds"},
	} {
		const layout = "01-02 15:04"
		now, err := time.Parse("2006-"+layout, "2030-"+c.now)
		if err != nil {
			t.Fatal(err)
		}
		state := parse(t, c.spec).At(now)
		got := map[[2]bool]string{{true, true}: "holds", {true, false}: "holds until ", {false, true}: "over", {false, false}: "begins "}[[2]bool{state.Active, state.Changes.IsZero()}]
		if !state.Changes.IsZero() {
			got += state.Changes.UTC().Format(layout)
		}
		if got != c.want {
			t.Errorf("%s: it %s, want it %s", c.name, got, c.want)
		}
	}
}

func TestWhatCannotBeReadIsNamedAndHoldsAll(t *testing.T) {
	for spec, want := range map[string]string{
		`schedules: [{cron: "0 16 * *", duration: 1h}]`:                      "spec.schedules[0].cron",
		`schedules: [{cron: "0 0 30 2 *", duration: 1h}]`:                    "no month has that day",
		`schedules: [{cron: "@every 1h", duration: 1h}]`:                     "spec.schedules[0].cron",
		`schedules: [{cron: "TZ=UTC", duration: 1h}]`:                        "the zone in timeZone",
		`schedules: [{cron: "", duration: 1h}]`:                              "spec.schedules[0].cron",
		`schedules: [{cron: "@daily", duration: 2d}]`:                        "spec.schedules[0].duration",
		`schedules: [{cron: "@daily", duration: -1h}]`:                       "spec.schedules[0].duration",
		`schedules: [{cron: "@daily", duration: 1h, timeZone: Berlin}]`:      "spec.schedules[0].timeZone",
		`schedules: [{cron: "@daily", duration: 1h, timeZone: Local}]`:       "spec.schedules[0].timeZone",
		`selector: {matchExpressions: [{key: team, operator: Is}]}`:          "spec.selector",
		`namespaceSelector: {matchExpressions: [{key: team, operator: In}]}`: "spec.namespaceSelector",
	} {
		rule, object := parse(t, spec), &metav1.ObjectMeta{}
		if !strings.Contains(rule.Problem(), want) {
			t.Errorf("%s: the problem is %q, want %q in it", spec, rule.Problem(), want)
		}
		if !rule.Selects(object) || !rule.SelectsNamespace(object) || !rule.At(time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)).Active {
			t.Errorf("%s lets releases through", spec)
		}
	}
}
