package contest

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func annotating(t *testing.T, key, found, wanted string) Write {
	object := func(value string) *corev1.Service {
		return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{key: value}}}
	}
	w, err := Update("Service shop", "", object(found), object(wanted))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// secondsOfWrites tries a write in every second of six minutes, and returns those in which it was made.
func secondsOfWrites(l *Ledger, changes bool, write func(now time.Time) Write) (seconds []int) {
	for second := range 360 {
		now := start.Add(time.Duration(second) * time.Second)
		if l.Expire(now); !l.Holds(write(now), now) {
			l.Wrote(write(now), changes, now)
			seconds = append(seconds, second)
		}
	}
	return seconds
}

func TestRepeatsAreSpacedOut(t *testing.T) {
	backingOff := []int{0, 1, 2, 3, 4, 6, 10, 18, 34, 66, 130, 250}
	for problem, write := range map[string]func(time.Time) Write{
		"changing metadata.annotations.a of":                     func(now time.Time) Write { return annotating(t, "a", now.String(), "ours") },
		"resetting metadata.annotations.time of":                 func(now time.Time) Write { return annotating(t, "time", "", now.Format(time.RFC3339)) },
		"resetting metadata.annotations[ballast.dev/verdict] of": func(now time.Time) Write { return annotating(t, "ballast.dev/verdict", "", now.String()) },
		"creating the Service shop":                              func(time.Time) Write { return Deletion("Service shop") },
	} {
		var l Ledger
		if got := secondsOfWrites(&l, true, write); !slices.Equal(got, backingOff) || !strings.Contains(l.Problem(), problem) {
			t.Errorf("%s: written at %v, want %v; the problem is %q", problem, got, backingOff, l.Problem())
		}
	}
}

func TestAWriteThatChangesNothingIsContestedAtOnce(t *testing.T) {
	var l Ledger
	got := secondsOfWrites(&l, false, func(time.Time) Write { return annotating(t, "a", "theirs", "ours") })
	if want := []int{0, 1, 3, 7, 15, 31, 63, 127, 247}; !slices.Equal(got, want) {
		t.Errorf("written at %v, want %v", got, want)
	}
}

func TestRealMovesAreNeverHeld(t *testing.T) {
	stamp := func(at time.Time) string { return at.Format(time.RFC3339) }
	for name, write := range map[string]func(time.Time) Write{
		"new values, each undone": func(now time.Time) Write { return annotating(t, "weights", "theirs", now.String()) },
		"times that stay":         func(now time.Time) Write { return annotating(t, "time", stamp(now.Add(-time.Second)), stamp(now)) },
		"there and back": func(now time.Time) Write {
			if now.Second()%2 == 0 {
				return Deletion("Service shop")
			}
			w, _ := Creation("Service shop", &corev1.Service{})
			return w
		},
	} {
		var l Ledger
		if got := secondsOfWrites(&l, true, write); len(got) != 360 || l.Problem() != "" || !l.Next(start).IsZero() {
			t.Errorf("%s: %d of 360 writes were made; the problem is %q", name, len(got), l.Problem())
		}
	}
}

func TestOnlyALongRunOfWritesIsWatched(t *testing.T) {
	for gap, want := range map[time.Duration]bool{0: true, 9 * time.Second: true, 10 * time.Second: false} {
		var l Ledger
		for i := range 8 {
			if l.Watches(start.Add(time.Duration(i) * gap)) {
				t.Errorf("%s apart: write %d is watched", gap, i+1)
			}
		}
		if got := l.Watches(start.Add(8 * gap)); got != want {
			t.Errorf("%s apart: the ninth is watched: %t", gap, got)
		}
	}
}
