package freeze

import (
	"strings"
	"time"
	_ "time/tzdata" // the controller's image has no files

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// window is one schedule. It reckons on the zone's wall clock: 64h from Friday 16:00 end on Monday at 08:00 whether or not the
// clocks change in between, and a window that begins at 02:30 is not left out on the day that lacks that time.
type window struct {
	starts   cron.Schedule
	duration time.Duration
	zone     *time.Location
}

// cronEpoch is followed by a February 29 within the five years that the library searches.
var cronEpoch = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

func parseWindow(schedule v1alpha1.FreezeSchedule, path *field.Path) (w window, problems field.ErrorList) {
	var err error
	refuse := func(name, value, detail string) {
		problems = append(problems, field.Invalid(path.Child(name), value, detail))
	}
	const form = `give minute, hour, day, month and weekday, such as "0 16 * * FRI"`
	if strings.Contains(schedule.Cron, "TZ=") || strings.Contains(schedule.Cron, "@every") {
		refuse("cron", schedule.Cron, form+", and the zone in timeZone")
	} else if w.starts, err = cron.ParseStandard(schedule.Cron); err != nil {
		refuse("cron", schedule.Cron, err.Error()+": "+form)
	} else if w.starts.Next(cronEpoch).IsZero() {
		refuse("cron", schedule.Cron, "no month has that day")
	}
	if w.duration, err = time.ParseDuration(schedule.Duration); err != nil || w.duration < time.Second || w.duration%time.Second != 0 {
		refuse("duration", schedule.Duration, "give whole seconds, minutes or hours, such as 64h")
	}
	if w.zone, err = time.LoadLocation(schedule.TimeZone); err != nil || w.zone == time.Local {
		refuse("timeZone", schedule.TimeZone, "give a name from the tz database, such as Europe/Berlin")
	}
	return w, problems
}

// next returns the earliest occurrence that has not ended at a time. It covers that time unless it starts later.
func (w window) next(t time.Time) (start, end time.Time) {
	_, offset := t.In(w.zone).Zone()
	wall := t.UTC().Add(time.Duration(offset) * time.Second)
	if start = w.starts.Next(wall.Add(-w.duration)); start.IsZero() {
		return start, end
	}
	if end = w.instant(start.Add(w.duration), t); start.After(wall) {
		return w.instant(start, t), end
	}
	return t, end
}

// instant is when the wall clock shows a time that it has yet to reach. An hour that repeats shows it twice.
func (w window) instant(wall, after time.Time) time.Time {
	for at := after.In(w.zone); ; {
		_, offset := at.Zone()
		_, offsetEnds := at.ZoneBounds()
		shown := wall.Add(-time.Duration(offset) * time.Second)
		switch {
		case shown.Before(at): // the clocks have jumped past it
			return at.UTC()
		case offsetEnds.IsZero() || shown.Before(offsetEnds) || !offsetEnds.After(at):
			return shown
		}
		at = offsetEnds
	}
}

// firstCovered is the first moment, from a time on, that lies in some window.
func firstCovered(windows []window, t time.Time) (first time.Time) {
	for _, w := range windows {
		if start, _ := w.next(t); !start.IsZero() && (first.IsZero() || start.Before(first)) {
			first = start
		}
	}
	return first
}

// maxJoined is how many windows that touch are followed to their end: those of "* * * * SAT,SUN", a minute each, are 2,880.
const maxJoined = 5000

// firstUncovered is the first moment, from a time on, that lies in no window. It is zero if none is in sight.
func firstUncovered(windows []window, t time.Time) time.Time {
	for looked := 0; looked < maxJoined && len(windows) > 0; looked += len(windows) {
		reached := t
		for _, w := range windows {
			if start, end := w.next(t); start.Equal(t) {
				t = end
			}
		}
		if t.Equal(reached) {
			return t
		}
	}
	return time.Time{}
}
