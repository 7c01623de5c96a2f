package kube

import (
	"slices"
	"strings"
	"sync"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// store caches the objects of one watch, in groups that are read together. Both the watch and the
// replies to requests feed it and the higher resource version wins, so a reader sees its own writes.
type store struct {
	// groupOf names an object's group within its namespace.
	groupOf func(k8s.Object) string
	// onChange, if set, hears of what the watch brings. One of the objects may be nil.
	onChange func(before, after k8s.Object)

	mu      sync.RWMutex
	objects map[types.NamespacedName]k8s.Object
	groups  map[types.NamespacedName][]k8s.Object // sorted by name; replaced, never changed
	readers map[types.NamespacedName][]*Reader
	// learnedBy names the reader whose reply has brought an object, until the watch brings it too.
	learnedBy map[types.NamespacedName]*Reader
	// deleted holds objects known to be gone, until the watch agrees.
	deleted map[types.UID]bool
	// watched is the version up to which the watch has told everything.
	watched string
	synced  func()
}

func newStore(groupOf func(k8s.Object) string, synced func()) *store {
	return &store{
		groupOf: groupOf, synced: synced, deleted: map[types.UID]bool{},
		objects: map[types.NamespacedName]k8s.Object{},
		groups:  map[types.NamespacedName][]k8s.Object{},
		readers: map[types.NamespacedName][]*Reader{}, learnedBy: map[types.NamespacedName]*Reader{},
	}
}

// KeyOf returns what caches and queues know an object by.
func KeyOf(object k8s.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (s *store) groupKeys(object k8s.Object) []types.NamespacedName {
	switch object := object.(type) {
	case nil:
		return nil
	case *route:
		return object.groups()
	}
	return []types.NamespacedName{{Namespace: object.GetNamespace(), Name: s.groupOf(object)}}
}

// readersOf returns those of the groups that an object is in, before or after a change. The lock is held.
func (s *store) readersOf(before, after k8s.Object) (readers []*Reader) {
	was := s.groupKeys(before)
	for _, group := range append(was, slices.DeleteFunc(s.groupKeys(after), func(group types.NamespacedName) bool { return slices.Contains(was, group) })...) {
		readers = append(readers, s.readers[group]...)
	}
	return readers
}

// newer reports whether version a is known to come after b.
func newer(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order > 0
}

func (s *store) group(key types.NamespacedName) []k8s.Object {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.groups[key]
}

// set replaces or, with nil, removes the object under key, and returns what was there. The lock is held.
func (s *store) set(key types.NamespacedName, object k8s.Object) k8s.Object {
	before := s.objects[key]
	delete(s.learnedBy, key)
	for _, group := range s.groupKeys(before) {
		s.groups[group] = slices.DeleteFunc(slices.Clone(s.groups[group]), func(other k8s.Object) bool { return other == before })
		if len(s.groups[group]) == 0 {
			delete(s.groups, group)
		}
	}
	for _, group := range s.groupKeys(object) {
		at, _ := slices.BinarySearchFunc(s.groups[group], key.Name, func(other k8s.Object, name string) int {
			return strings.Compare(other.GetName(), name)
		})
		s.groups[group] = slices.Insert(slices.Clip(s.groups[group]), at, object)
	}
	if s.objects[key] = object; object == nil {
		delete(s.objects, key)
	}
	return before
}

// learn takes an object from the reply to a reader. If the watch is already past it, the watch knows better.
func (s *store) learn(object k8s.Object, reader *Reader) {
	s.mu.Lock()
	defer s.mu.Unlock()
	version := object.GetResourceVersion()
	if cached := s.objects[KeyOf(object)]; newer(version, s.watched) && (cached == nil || newer(version, cached.GetResourceVersion())) {
		s.set(KeyOf(object), object)
		s.learnedBy[KeyOf(object)] = reader
	}
}

// learnGone takes note of a reply which says that an object no longer exists.
func (s *store) learnGone(key types.NamespacedName, uid types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cached := s.objects[key]; cached != nil && cached.GetUID() == uid {
		s.set(key, nil)
		s.deleted[uid] = true
	}
}

// Add implements cache.ReflectorStore, like the methods that follow.
func (s *store) Add(object any) error { return s.Update(object) }

func (s *store) Update(item any) error {
	object := item.(k8s.Object)
	Slim(object)
	s.apply(object, object)
	return nil
}

func (s *store) Delete(item any) error {
	s.apply(item.(k8s.Object), nil)
	return nil
}

func (s *store) apply(event, after k8s.Object) {
	key := KeyOf(event)
	s.mu.Lock()
	s.watched = event.GetResourceVersion()
	before := s.objects[key]
	if after == nil {
		delete(s.deleted, event.GetUID())
	}
	if s.deleted[event.GetUID()] || (before != nil && newer(before.GetResourceVersion(), s.watched)) {
		s.mu.Unlock()
		return
	}
	readers := s.readersOf(before, event)
	// A pass decides again after each write, so the echo of one is no news to it.
	if writer := s.learnedBy[key]; writer != nil && after != nil && before.GetResourceVersion() == s.watched {
		readers = slices.DeleteFunc(readers, func(reader *Reader) bool { return reader == writer })
	}
	s.set(key, after)
	s.mu.Unlock()
	s.tell(readers, before, after)
}

func (s *store) tell(readers []*Reader, before, after k8s.Object) {
	if !isEmptySlice(before, after) || !isEmptySlice(after, before) {
		for _, reader := range readers {
			if concerns(reader, before, after) {
				reader.wake()
			}
		}
	}
	if s.onChange != nil && (before != nil || after != nil) {
		s.onChange(before, after)
	}
}

// isEmptySlice reports whether one of two states of an EndpointSlice lists no pod, or is missing. Every new Service begins with such a slice.
func isEmptySlice(state, other k8s.Object) bool {
	if slice, ok := state.(*discoveryv1.EndpointSlice); ok {
		return len(slice.Endpoints) == 0
	}
	_, isSlice := other.(*discoveryv1.EndpointSlice)
	return isSlice
}

func (s *store) Replace(items []any, version string) error {
	listed := make(map[types.NamespacedName]k8s.Object, len(items))
	type difference struct {
		readers       []*Reader
		before, after k8s.Object
	}
	var differences []difference

	s.mu.Lock()
	deleted := map[types.UID]bool{}
	for _, item := range items {
		if object := item.(k8s.Object); s.deleted[object.GetUID()] {
			deleted[object.GetUID()] = true
		} else {
			listed[KeyOf(object)] = object
		}
	}
	for key := range s.objects {
		if _, ok := listed[key]; !ok {
			listed[key] = nil
		}
	}
	for key, after := range listed {
		before := s.objects[key]
		if before != nil && (newer(before.GetResourceVersion(), version) || (after != nil && after.GetResourceVersion() == before.GetResourceVersion())) {
			continue
		}
		s.set(key, after)
		differences = append(differences, difference{s.readersOf(before, after), before, after})
	}
	s.watched, s.deleted = version, deleted
	s.mu.Unlock()

	s.synced()
	for _, d := range differences {
		s.tell(d.readers, d.before, d.after)
	}
	return nil
}

func (s *store) Resync() error { return nil }
