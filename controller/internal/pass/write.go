package pass

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/core"
	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/snapshot"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// maxPodRequests bounds the relabelling in one round, so that an abort does not wait for a thousand pods.
const maxPodRequests = 10

// outcome is what one round of writes has come to.
type outcome struct {
	// changed says that the next decision would see something else.
	changed  bool
	failures []error
	routes   written
	// accepted says that the routers have just taken a plan that the decision was waiting for.
	accepted bool
}

// write carries a decision out. A write that fails stops no other: each is safe by itself.
func (p Pass) write(ctx context.Context, seen *view, decision *core.Decision, last outcome) outcome {
	store, next := p.store(seen.Rollout), outcome{routes: last.routes}
	contested, wasRefused := p.Memory.writes.Problem(), p.Memory.refused.exist()
	note := func(err error) {
		if onlyHeld(err) {
			return
		}
		if err != nil && !errors.Is(err, k8s.ErrStale) {
			next.failures = append(next.failures, err)
		}
		next.changed = next.changed || err != nil
	}
	writeChild := func(change k8s.Change) error {
		err := store.Write(ctx, change)
		if err == nil {
			return nil
		}
		if apierrors.IsInvalid(err) && !isFromUsersSpec(seen.Snapshot, change) {
			err = errors.New(err.Error()) // a problem would hold back the edit that mends it
		}
		p.Memory.refused.note(seen.Rollout.Generation, change, err)
		note(err)
		return err
	}
	for _, change := range decision.Services {
		_ = writeChild(change)
	}
	if plan := decision.Moves.Plan(); plan != nil {
		var err error
		// New weights must not wait for a contested object that a router writes before them.
		split := plan.Split()
		store.insists, p.Memory.split = !maps.Equal(split, p.Memory.split), split
		next.routes, err = p.writeRoutes(ctx, store, seen, decision, last.routes)
		store.insists = false
		note(err)
		// Without a request, too, a router's acceptance is news to a decision that waits for it.
		news := !reflect.DeepEqual(last.routes.plan, next.routes.plan)
		next.changed = next.changed || (news && (decision.AwaitsRouter || seen.Route.Split == nil))
		next.accepted = news && next.routes.plan != nil && decision.AwaitsRouter
	}
	if decision.Moves.RemovesOldRoute() {
		for _, router := range seen.routers.leftovers() {
			note(router.Remove(ctx, store))
		}
	}
	// These wait for no successor: no abort would reach their weight any more, and the user's Ingress serves without them.
	for _, canary := range seen.routers.canaries {
		note(store.Write(ctx, k8s.Delete(ingress.Kind, canary)))
	}
	note(p.writeTrials(ctx, store, seen, decision))
	podRequests := 0
	for _, change := range decision.Changes {
		if change.Kind == kinds.Pod && podRequests == maxPodRequests {
			continue
		}
		before := store.writes
		if err := writeChild(change); change.Kind == kinds.Pod && (err != nil || store.writes > before) {
			podRequests++
		}
	}
	for _, pod := range decision.Moves.Evictions() {
		err := p.Cluster.Evict(ctx, pod)
		if next.changed = true; err != nil {
			note(err)
			break
		}
	}
	if seen.Rollout.Spec.ExternalIngress != nil && !wasRefused && p.Memory.refused.exist() {
		next.routes = last.routes // status is the route, so weights that were meant for a spec which is now rejected have yet to move
	}
	next.changed = next.changed || store.writes > 0 || p.Memory.writes.Problem() != contested
	return next
}

// endsWriting is true after a failure, but not before what waited for the routers has had its turn: the refused write
// may need the room that a finished drain makes. A refusal that changes the decision ends it all the same, since the
// next pass starts without it and would only undo what is written.
func (o outcome) endsWriting() bool {
	return len(o.failures) > 0 && (!o.accepted || slices.ContainsFunc(o.failures, func(err error) bool {
		_, taken := errors.AsType[*k8s.NotOwnedError](err)
		return taken || apierrors.IsInvalid(err)
	}))
}

// explain tells the next decision why writes have failed, so that status can say it.
func explain(s *snapshot.Snapshot, failures []error) {
	for _, err := range failures {
		notOwned, taken := errors.AsType[*k8s.NotOwnedError](err)
		refusal, refused := errors.AsType[*apierrors.StatusError](err)
		switch {
		case taken && notOwned.Kind == kinds.ReplicaSet:
			s.TakenNames = append(s.TakenNames, notOwned.Name)
		case taken:
			s.Problems = append(s.Problems, field.Invalid(field.NewPath("metadata", "name"), s.Rollout.Name, notOwned.Error()))
		case refused && apierrors.IsInvalid(err):
			// A child has the fields of the spec that it was made from, so the server's paths lead there.
			s.Problems = append(s.Problems, field.Invalid(field.NewPath("spec"), field.OmitValueType{}, refusal.Error()))
		case s.Failure == "" && refused:
			s.Failure = err.Error() + missingRight(refusal)
		case s.Failure == "":
			s.Failure = err.Error()
		}
	}
}

// missingRight explains a refusal by the admission plugin OwnerReferencesPermissionEnforcement, which only its text gives away.
func missingRight(refusal *apierrors.StatusError) string {
	object := refusal.Status().Details
	if object == nil || !apierrors.IsForbidden(refusal) || !strings.Contains(refusal.Error(), "cannot set an ownerRef") {
		return ""
	}
	return fmt.Sprintf("; this cluster lets only those who may delete an object change its owners: grant the controller delete on %s/%s", object.Kind, object.Name)
}
