package dashboard

import (
	"context"
	"errors"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
)

const (
	// recheckAfter is when an answer is asked for again. The old one serves meanwhile, so a page does not wait.
	recheckAfter = 10 * time.Second
	// grantPeriods is how many of those a grant lasts if the API server does not renew it: 30 s.
	grantPeriods = 3
	// sweepPeriods is how many a denial lasts among those for all namespaces, which may be hundreds: 2 min.
	sweepPeriods = 12
	// reviewPatience is how long a page waits for an answer, so that a silent cluster holds up no other.
	reviewPatience = 2 * time.Second
	reviewTimeout  = 10 * time.Second
	reviewsAtOnce  = 16
)

// right is a request that RBAC may allow. Without a namespace or a name, it is for all.
type right struct{ verb, group, resource, subresource, namespace, name string }

func (r right) on(namespace, name string) right {
	r.namespace, r.name = namespace, name
	return r
}

// verdict is neither allowed nor denied while the API server has not said, and err then tells why.
type verdict struct {
	allowed, denied bool
	err             error
}

// rights remembers what the API server of one cluster allows one person.
type rights struct {
	account func() (Account, error)
	recheck time.Duration
	slots   chan struct{}

	mu      sync.Mutex
	reviews map[right]*review
}

type review struct {
	// grantedAt is zero after a denial.
	askedAt, grantedAt time.Time
	answered           bool
	err                error
	// open is nil unless a request is under way, and is closed at its end.
	open chan struct{}
}

func newRights(account func() (Account, error), recheck time.Duration) *rights {
	return &rights{account: sync.OnceValues(account), recheck: recheck, slots: make(chan struct{}, reviewsAtOnce), reviews: map[right]*review{}}
}

var errNoAnswer = errors.New("it has not said yet what you may see")

// check returns a verdict on each right. A denial is kept for some periods of recheck.
func (r *rights) check(denialPeriods time.Duration, wanted ...right) []verdict {
	awaited, until := r.refresh(denialPeriods, wanted)
	if len(awaited) > 0 {
		ctx, cancel := context.WithDeadline(context.Background(), until)
		defer cancel()
		for _, open := range awaited {
			select {
			case <-open:
			case <-ctx.Done():
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	verdicts := make([]verdict, len(wanted))
	for i, right := range wanted {
		switch known := r.reviews[right]; {
		case r.granted(known):
			verdicts[i].allowed = true
		case known.err != nil:
			verdicts[i].err = known.err
		case known.answered && known.grantedAt.IsZero():
			verdicts[i].denied = true
		default:
			verdicts[i].err = errNoAnswer
		}
	}
	return verdicts
}

func (r *rights) granted(known *review) bool {
	return !known.grantedAt.IsZero() && time.Since(known.grantedAt) < max(grantPeriods*r.recheck, reviewTimeout)
}

// refresh starts the reviews that are due, and returns those without which there is no verdict.
func (r *rights) refresh(denialPeriods time.Duration, wanted []right) (awaited []chan struct{}, until time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	for _, right := range wanted {
		known := r.reviews[right]
		if known == nil {
			known = &review{}
			r.reviews[right] = known
		}
		lasts := r.recheck
		if known.grantedAt.IsZero() && known.err == nil {
			lasts *= denialPeriods
		}
		if known.open == nil && now.Sub(known.askedAt) > lasts {
			known.open, known.askedAt = make(chan struct{}), now
			go r.ask(right, known)
		}
		if lapsed := !known.grantedAt.IsZero() && !r.granted(known); known.open != nil && known.err == nil && (!known.answered || lapsed) {
			if awaited = append(awaited, known.open); known.askedAt.Add(reviewPatience).After(until) {
				until = known.askedAt.Add(reviewPatience)
			}
		}
	}
	return awaited, until
}

func (r *rights) ask(wanted right, known *review) {
	r.slots <- struct{}{}
	ctx, cancel := context.WithTimeout(context.Background(), reviewTimeout)
	defer cancel()
	began, allowed := time.Now(), false
	account, err := r.account()
	if err == nil {
		allowed, err = account.Allowed(ctx, authorizationv1.ResourceAttributes{
			Verb: wanted.verb, Group: wanted.group, Resource: wanted.resource, Subresource: wanted.subresource, Namespace: wanted.namespace, Name: wanted.name,
		})
	}
	<-r.slots

	r.mu.Lock()
	defer r.mu.Unlock()
	close(known.open)
	known.open, known.answered, known.err = nil, true, err
	if allowed {
		known.grantedAt = began
	} else if err == nil {
		known.grantedAt = time.Time{}
	}
}
