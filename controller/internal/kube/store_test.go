package kube

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// writer is the reader that gets the replies.
var writer = &Reader{}

// play runs a history, which is about one name, on a store that has listed nothing at version 1.
//
// "reply a2" is a reply with the object of UID a at version 2, and "gone a" one that says it is no more.
// "event" and "deleted" come from the watch. "list a3" is a list at version 3 with that object, "list 3"
// one without it, and "list a2@5" one at version 5 in which the object is still at 2.
func play(t *testing.T, s *store, history string) {
	t.Helper()
	errs := []error{s.Replace(nil, "1")}
	for step := range strings.SplitSeq(history, ", ") {
		verb, text, _ := strings.Cut(step, " ")
		text, listVersion, _ := strings.Cut(text, "@")
		version := strings.TrimLeft(text, "ab")
		object := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "shop", UID: types.UID(strings.TrimSuffix(text, version)), ResourceVersion: version}}
		switch {
		case verb == "reply":
			s.learn(object, writer)
		case verb == "gone":
			s.learnGone(KeyOf(object), object.UID)
		case verb == "event":
			errs = append(errs, s.Update(object))
		case verb == "deleted":
			errs = append(errs, s.Delete(object))
		case verb == "list" && object.UID == "":
			errs = append(errs, s.Replace(nil, version))
		case verb == "list":
			errs = append(errs, s.Replace([]any{object}, cmp.Or(listVersion, version)))
		default:
			t.Fatalf("unknown step %q", step)
		}
	}
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func oneGroup(k8s.Object) string { return "" }

// show writes objects as a history does.
func show(objects ...k8s.Object) (text string) {
	for _, object := range objects {
		if object != nil {
			text += string(object.GetUID()) + object.GetResourceVersion()
		}
	}
	return text
}

func TestTheStoreNeverGoesBack(t *testing.T) {
	for name, test := range map[string]struct{ history, want string }{
		"a reply shows before its event":              {"reply a2", "a2"},
		"a late event does not undo a reply":          {"reply a3, event a2", "a3"},
		"a late reply does not undo an event":         {"event a3, reply a2", "a3"},
		"a late reply does not undo a deletion":       {"event a2, deleted a3, reply a2", ""},
		"a late event does not undo a deletion":       {"reply a2, gone a, event a2", ""},
		"a late deletion spares the successor":        {"event a2, gone a, reply b4, deleted a3", "b4"},
		"a reply about a predecessor changes nothing": {"event b4, gone a", "b4"},
		"an object may come back into view":           {"event a2, gone a, deleted a3, event a4", "a4"},
		"versions are numbers":                        {"event a9, reply a10", "a10"},
		"an older list does not undo a creation":      {"reply a3, list 2", "a3"},
		"an older list does not undo a deletion":      {"event a2, gone a, list a2", ""},
		"a newer list brings a missed deletion":       {"event a2, list 3", ""},
		"a newer list brings a missed change":         {"event a2, list a3", "a3"},

		"replies may arrive out of order":                 {"reply a3, reply a2", "a3"},
		"the watch overtakes a reply":                     {"reply a2, event a2, event a3", "a3"},
		"a late reply does not undo a list":               {"list 3, reply a2", ""},
		"a late reply does not displace the successor":    {"reply b4, reply a2", "b4"},
		"a deletion shows before its event":               {"event a2, gone a", ""},
		"no event before the deletion's own undoes it":    {"event a2, gone a, event a3, event a4", ""},
		"the successor's event is not held back":          {"event a2, gone a, deleted a3, event b4", "b4"},
		"a deletion outlasts several older lists":         {"event a2, gone a, list a2, list a2@3, event a4", ""},
		"a list without the object ends its deletion":     {"event a2, gone a, list 3, event a4", "a4"},
		"an older list does not undo an update":           {"event a2, reply a4, list a2@3", "a4"},
		"an older list does not displace the successor":   {"event a2, gone a, reply b4, list a2@3", "b4"},
		"a newer list brings a missed replacement":        {"event a2, list b4@5", "b4"},
		"a newer list removes what only a reply showed":   {"reply a2, list 3", ""},
		"a reply after a list counts":                     {"list a2@3, reply a4", "a4"},
		"a version that is no number waits for the watch": {"event a2, reply ax", "a2"},
	} {
		s := newStore(oneGroup, func() {})
		play(t, s, test.history)
		inGroup, byName := show(s.group(types.NamespacedName{})...), show(s.objects[types.NamespacedName{Name: "shop"}])
		if inGroup != test.want || byName != test.want {
			t.Errorf("%s: got %q in its group and %q by name, want %q", name, inGroup, byName, test.want)
		}
	}
}

func TestOnlyTheWatchAndListsWakeReaders(t *testing.T) {
	for name, test := range map[string]struct {
		history string
		wakes   int
		// changes are what onChange hears, each as before>after.
		changes string
	}{
		"a creation, an update and a deletion":     {"event a2, event a3, deleted a4", 3, ">a2 a2>a3 a3>"},
		"replies are silent":                       {"reply a2, gone a", 0, ""},
		"a reply's echo tells the other readers":   {"reply a2, event a2", 1, "a2>a2"},
		"a deletion's echo tells only the readers": {"reply a2, gone a, deleted a3", 1, ""},
		"an event behind a reply is silent":        {"reply a3, event a2", 0, ""},
		"an event of a deleted object is silent":   {"reply a2, gone a, event a2", 0, ""},
		"a list without news is silent":            {"event a2, list a2@5", 1, ">a2"},
		"a list behind a reply is silent":          {"reply a3, list 2", 0, ""},
		"lists tell what the watch missed":         {"list a2, list a3, list b5, list 6", 4, ">a2 a2>a3 a3>b5 b5>"},
	} {
		s := newStore(oneGroup, func() {})
		var wakes int
		var changes []string
		s.readers[types.NamespacedName{}] = []*Reader{{wake: func() { wakes++ }}}
		s.onChange = func(before, after k8s.Object) {
			changes = append(changes, show(before)+">"+show(after))
			if got := show(s.group(types.NamespacedName{})...); got != show(after) {
				t.Errorf("%s: told of %q while the store had %q", name, show(after), got)
			}
		}
		play(t, s, test.history)
		if got := strings.Join(changes, " "); wakes != test.wakes || got != test.changes {
			t.Errorf("%s: got %d wakes and %q, want %d and %q", name, wakes, got, test.wakes, test.changes)
		}
	}
}

func TestAGroupIsSortedAndNeverChangesInAReadersHands(t *testing.T) {
	s := newStore(oneGroup, func() {})
	service := func(name, version string) k8s.Object {
		return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), ResourceVersion: version}}
	}
	err := errors.Join(s.Add(service("d", "1")), s.Add(service("a", "2")), s.Add(service("c", "3")))
	held := s.group(types.NamespacedName{})
	err = errors.Join(err, s.Add(service("b", "4")), s.Update(service("c", "5")), s.Delete(service("a", "6")))
	if before, now := show(held...), show(s.group(types.NamespacedName{})...); before != "a2c3d1" || now != "b4c5d1" || err != nil {
		t.Errorf("the reader has %s and the store %s (%v), want a2c3d1 and b4c5d1", before, now, err)
	}
}

func TestBothGroupsHearOfAnObjectThatMovesBetweenThem(t *testing.T) {
	s := newStore(func(object k8s.Object) string { return object.GetLabels()["group"] }, func() {})
	woken := map[string]int{}
	for _, group := range []string{"a", "b", "c"} {
		s.readers[types.NamespacedName{Name: group}] = []*Reader{{wake: func() { woken[group]++ }}}
	}
	for _, event := range [][2]string{{"1", "a"}, {"2", "b"}} {
		if err := s.Update(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "shop", ResourceVersion: event[0], Labels: map[string]string{"group": event[1]}}}); err != nil {
			t.Fatal(err)
		}
	}
	if woken["a"] != 2 || woken["b"] != 1 || woken["c"] != 0 || len(s.groups) != 1 {
		t.Errorf("woken: %v, groups: %v", woken, s.groups)
	}
}

func TestAWriterIsNotWokenByItsOwnEcho(t *testing.T) {
	for history, want := range map[string]int{
		"reply a2, event a2":           0,
		"reply a2, event a2, event a3": 1,
		"reply a2, event a3":           1,
		"reply a2, deleted a3":         1,
		"event a2, reply a2, event a3": 2,
	} {
		s, wakes := newStore(oneGroup, func() {}), 0
		writer.wake, s.readers[types.NamespacedName{}] = func() { wakes++ }, []*Reader{writer}
		if play(t, s, history); wakes != want || len(s.learnedBy) > 0 {
			t.Errorf("%s: got %d wakes, want %d; %d echoes are still expected", history, wakes, want, len(s.learnedBy))
		}
	}
}

func TestASliceWakesNobodyUntilItListsAPod(t *testing.T) {
	s, wakes := newStore(oneGroup, func() {}), ""
	var version string
	s.readers[types.NamespacedName{}] = []*Reader{{wake: func() { wakes += version }}}
	for i, pods := range []int{0, 0, 1, 0, 0} {
		version = strconv.Itoa(i + 1)
		if err := s.Update(&discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{ResourceVersion: version}, Endpoints: make([]discoveryv1.Endpoint, pods)}); err != nil {
			t.Fatal(err)
		}
	}
	if wakes != "34" {
		t.Errorf("woken by the versions %s, want 3 and 4", wakes)
	}
}
