package analysis

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// gateLimits say how many measurements can be inside a gate.
type gateLimits struct {
	total, perOwner int
	// further is how many of the total can go to owners that are inside already. The rest stay for those that are not.
	further int
}

// Together with the limits of one reply and one condition, these bound the memory of all analyses.
var (
	// A request holds little more than its reply's bytes, but for as long as the server likes.
	requestLimits = gateLimits{total: 64, perOwner: 8, further: 32}
	// Decoded and judged, a reply can take a hundred times its length, but waits for nothing.
	workLimits = gateLimits{total: 2, perOwner: 1}
)

// gate lets a limited number of measurements in, so that no owner can keep another out.
type gate struct {
	perOwner       int
	total, further places

	mu     sync.Mutex
	shares map[types.NamespacedName]*share
}

// places is a semaphore that can be part of a select.
type places chan struct{}

// share is an owner's part of a gate.
type share struct {
	all, first places
	// users counts those inside and those that wait.
	users int
}

// ownerOf names a run's Rollout. Runs without one share their namespace's places.
func ownerOf(run *v1alpha1.AnalysisRun) types.NamespacedName {
	owner := types.NamespacedName{Namespace: run.Namespace}
	if controller := metav1.GetControllerOfNoCopy(run); controller != nil {
		owner.Name = controller.Name
	}
	return owner
}

func newGate(limits gateLimits) *gate {
	return &gate{
		perOwner: limits.perOwner, total: make(places, limits.total), further: make(places, limits.further),
		shares: map[types.NamespacedName]*share{},
	}
}

// enter waits for a place. An owner's backlog waits in its own share, and so is not ahead of anyone else.
func (g *gate) enter(ctx context.Context, owner types.NamespacedName) (leave func(), err error) {
	own := g.join(owner)
	var held []places
	leave = func() {
		for _, taken := range held {
			<-taken
		}
		g.part(owner)
	}
	for _, choice := range [][2]places{{own.all}, {own.first, g.further}, {g.total}} {
		taken, err := take(ctx, choice[0], choice[1])
		if err != nil {
			leave()
			return nil, err
		}
		held = append(held, taken)
	}
	return leave, nil
}

// take returns where it has found a place. other may be nil.
func take(ctx context.Context, preferred, other places) (places, error) {
	select {
	case preferred <- struct{}{}:
		return preferred, nil
	default:
	}
	select {
	case preferred <- struct{}{}:
		return preferred, nil
	case other <- struct{}{}:
		return other, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (g *gate) join(owner types.NamespacedName) *share {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shares[owner] == nil {
		g.shares[owner] = &share{all: make(places, g.perOwner), first: make(places, 1)}
	}
	g.shares[owner].users++
	return g.shares[owner]
}

func (g *gate) part(owner types.NamespacedName) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shares[owner].users--; g.shares[owner].users == 0 {
		delete(g.shares, owner)
	}
}
