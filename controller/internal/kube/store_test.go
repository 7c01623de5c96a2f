package kube

import (
	"errors"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// A history is about one name. "reply a2" is a reply with the object of UID a at version 2, "gone a" one that
// says it is no more, "event" and "deleted" come from the watch, and "list" is at a version, with or without it.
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
	} {
		s := newStore(func(k8s.Object) string { return "" }, func() {})
		errs := []error{s.Replace(nil, "1")}
		for step := range strings.SplitSeq(test.history, ", ") {
			verb, text, _ := strings.Cut(step, " ")
			version := strings.TrimLeft(text, "ab")
			object := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "shop", UID: types.UID(strings.TrimSuffix(text, version)), ResourceVersion: version}}
			switch {
			case verb == "reply":
				s.learn(object)
			case verb == "gone":
				s.learnGone(KeyOf(object), object.UID)
			case verb == "event":
				errs = append(errs, s.Update(object))
			case verb == "deleted":
				errs = append(errs, s.Delete(object))
			case object.UID == "":
				errs = append(errs, s.Replace(nil, version))
			default:
				errs = append(errs, s.Replace([]any{object}, version))
			}
		}
		got := ""
		for _, object := range s.group(types.NamespacedName{}) {
			got += string(object.GetUID()) + object.GetResourceVersion()
		}
		if err := errors.Join(errs...); got != test.want || err != nil {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, test.want)
		}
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
