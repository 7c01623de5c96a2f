package skipper

import "context"

// maxAttempts is how often a prefix is searched for in a table that keeps changing.
const maxAttempts = 3

// search is one Find. Its slices go by prefix.
type search struct {
	lister
	total int
	// found has the window that covers a prefix, once one has.
	found []*window
	// starts and ends bound where its routes begin and end. They only guide the search, since the table may have changed.
	starts, ends []bounds
	// spent is in routes.
	spent int
}

// bounds are the least and the greatest that an offset can be.
type bounds struct{ low, high int }

func newSearch(l lister, total int) *search {
	n := len(l.prefixes)
	s := &search{lister: l, total: total, found: make([]*window, n), starts: make([]bounds, n), ends: make([]bounds, n)}
	for i := range n {
		s.forget(i)
	}
	return s
}

func (s *search) forget(prefix int) {
	s.starts[prefix], s.ends[prefix] = bounds{0, s.total}, bounds{0, s.total}
}

// narrowly tries the guesses, and then bisects. It gives up once it has spent what the whole table would cost.
func (s *search) narrowly(ctx context.Context, guesses []span) error {
	for _, guess := range guesses {
		if err := s.look(ctx, guess); err != nil {
			return err
		}
	}
	for prefix := range s.prefixes {
		for attempts := 0; s.found[prefix] == nil; {
			next, final := s.next(prefix)
			if attempts == maxAttempts || s.spent+next.length > s.total {
				return nil
			}
			if err := s.look(ctx, next); err != nil {
				return err
			}
			if final {
				attempts++
				s.forget(prefix)
			}
		}
	}
	return nil
}

// next returns one route that halves what is unknown, or the final window once that costs less than two more requests.
func (s *search) next(prefix int) (next span, final bool) {
	start, end := s.starts[prefix], s.ends[prefix]
	const near = 2 * requestCost
	switch {
	case start.high-start.low > near:
		return span{(start.low + start.high) / 2, 1}, false
	case end.high-end.low > near:
		// Most prefixes have few routes, so the end is looked for close to the start, and then twice as far each time.
		return span{min((end.low+end.high)/2, end.low+max(near, end.low-start.low)), 1}, false
	}
	return span{start.low, max(0, end.high-start.low)}.widened(), true
}

// look reads a window, and notes what it tells of every prefix.
func (s *search) look(ctx context.Context, asked span) error {
	w, err := s.window(ctx, asked)
	if err != nil {
		return err
	}
	s.total, s.spent = w.total, s.spent+requestCost+w.length
	for i, place := range w.places {
		if s.found[i] == nil && w.covers(i) {
			s.found[i] = w
		}
		s.starts[i].narrow(place.offset, w)
		s.ends[i].narrow(place.end(), w)
	}
	return nil
}

// narrow takes an offset as a window shows it: at the window's edge, it may lie beyond.
func (b *bounds) narrow(offset int, w *window) {
	if offset > w.offset {
		b.low = max(b.low, offset)
	}
	if offset < w.end() || w.end() == w.total {
		b.high = min(b.high, offset)
	}
}
