package dashboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// memory is a cluster that keeps its Rollouts in memory. Its commands set what the real ones set.
type memory struct {
	name string
	// only is the namespace of -n.
	only string

	mu       sync.Mutex
	rollouts []*v1alpha1.Rollout
	// events is filled from each list on, so that a watch misses nothing.
	events *watch.RaceFreeFakeWatcher
	outage error
	hangs  bool
	// unanswered, if set, keeps a promote pending until it gives the error.
	unanswered chan error
	// roles has view or edit for "USER NAMESPACE", where * is all. The kubeconfig's user is admin.
	roles map[string]string
	// reviewError fails every access review.
	reviewError error
}

func inMemory(name string, rollouts ...*v1alpha1.Rollout) *memory {
	return &memory{name: name, rollouts: rollouts, events: watch.NewRaceFreeFake(), roles: map[string]string{"admin *": "edit"}}
}

func (m *memory) List(ctx context.Context, _ metav1.ListOptions) (*v1alpha1.RolloutList, error) {
	if m.hangs {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	list := &v1alpha1.RolloutList{}
	for _, r := range m.rollouts {
		list.Items = append(list.Items, *r.DeepCopy())
	}
	m.events = watch.NewRaceFreeFake()
	return list, m.outage
}

func (m *memory) Watch(ctx context.Context, _ metav1.ListOptions) (watch.Interface, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	context.AfterFunc(ctx, m.events.Stop)
	return m.events, nil
}

// fail starts an outage, or with nil ends it.
func (m *memory) fail(outage error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.outage = outage
	m.events.Stop()
}

func (m *memory) index(name string) int {
	return slices.IndexFunc(m.rollouts, func(r *v1alpha1.Rollout) bool { return r.Name == name })
}

func (m *memory) add(r *v1alpha1.Rollout) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rollouts = append(m.rollouts, r)
	m.events.Add(r.DeepCopy())
}

func (m *memory) remove(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := m.index(name)
	m.events.Delete(m.rollouts[i])
	m.rollouts = slices.Delete(m.rollouts, i, i+1)
}

func (m *memory) get(name string) *v1alpha1.Rollout {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.rollouts[m.index(name)].DeepCopy()
}

func (m *memory) edit(name string, change func(*v1alpha1.Rollout)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.rollouts[m.index(name)]
	change(r)
	m.events.Modify(r.DeepCopy())
}

func (m *memory) grant(user, namespace, role string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.roles[user+" "+namespace] = role
}

func (m *memory) failReviews(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reviewError = err
}

// sender is a user's account in a memory, and their commands. It logs each with its result in place of the verb.
type sender struct {
	*memory
	user, reason string
	condition    func(*v1alpha1.Rollout) error
}

func (m *memory) as(idToken string) (Account, error) {
	if idToken == "" {
		return sender{memory: m, user: "admin"}, nil
	}
	var claims struct{ Sub string }
	payload, err := base64.RawURLEncoding.DecodeString(strings.Split(idToken, ".")[1])
	err = errors.Join(err, json.Unmarshal(payload, &claims))
	return sender{memory: m, user: claims.Sub}, err
}

func (m sender) Allowed(_ context.Context, request authorizationv1.ResourceAttributes) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	role := cmp.Or(m.roles[m.user+" "+request.Namespace], m.roles[m.user+" *"])
	return m.reviewError == nil && (role == "edit" || role == "view" && request.Verb != "patch"), m.reviewError
}

func (m sender) Commands(reason string, condition func(*v1alpha1.Rollout) error) Commands {
	m.reason, m.condition = reason, condition
	return m
}

func (m sender) command(name, result string, change func(*v1alpha1.Rollout)) (string, error) {
	current := m.get(name)
	if allowed, err := m.Allowed(context.Background(), authorizationv1.ResourceAttributes{Verb: "patch", Namespace: current.Namespace}); !allowed && err == nil {
		return "", apierrors.NewForbidden(schema.GroupResource{Resource: "rollouts"}, name, errors.New("by RBAC"))
	}
	if err := m.condition(current); err != nil {
		return "", err
	}
	m.edit(name, func(r *v1alpha1.Rollout) {
		change(r)
		r.Status.Command = nil
		r.Status.Commands = append(r.Status.Commands, v1alpha1.Command{ID: rand.Text(), Verb: v1alpha1.Verb(result), User: m.user, Reason: m.reason})
	})
	return "rollout " + name + " " + result, nil
}

func (m sender) Promote(_ context.Context, _, name string) (string, error) {
	if m.unanswered != nil {
		m.edit(name, func(r *v1alpha1.Rollout) {
			r.Status.Command = &v1alpha1.Command{Verb: v1alpha1.VerbPromote, User: "dev@example.org", Reason: m.reason}
		})
		return "", <-m.unanswered
	}
	return m.command(name, "promoted", func(r *v1alpha1.Rollout) { r.Status.PauseConditions = nil })
}

func (m sender) PromoteFull(_ context.Context, _, name string) (string, error) {
	return m.command(name, "promoted in full", func(r *v1alpha1.Rollout) { r.Status.PromoteFull = true })
}

func (m sender) Resume(_ context.Context, _, name string) (string, error) {
	return m.command(name, "resumed", func(r *v1alpha1.Rollout) { r.Spec.Paused = false })
}

func (m sender) PassFreeze(_ context.Context, _, name string) (string, error) {
	return m.command(name, "has passed the Freeze", func(r *v1alpha1.Rollout) {
		r.Status.Freeze, r.Status.FreezePass = nil, &v1alpha1.FreezePass{Origin: v1alpha1.Origin{User: m.user, Reason: m.reason}}
	})
}

func (m sender) AwaitEdit(_ context.Context, _, name string) error {
	if r := m.get(name); r.Generation != r.Status.ObservedGeneration {
		return errors.New("the controller has not seen that")
	}
	return nil
}

func (m sender) Abort(_ context.Context, _, name string) (string, error) {
	return m.command(name, "aborted", func(r *v1alpha1.Rollout) { r.Status.Abort = true })
}

func (m sender) Retry(_ context.Context, _, name string) (string, error) {
	if !m.get(name).Status.Abort {
		return "", errors.New("nothing to retry")
	}
	return m.command(name, "retried", func(r *v1alpha1.Rollout) { r.Status.Abort = false })
}

func (m sender) SetWeight(_ context.Context, _, name, revision string, percent float64) (string, error) {
	return m.command(name, "has new weights", func(r *v1alpha1.Rollout) {
		r.Spec.Traffic = []v1alpha1.TrafficTarget{{Revision: intstr.FromString(revision), Weight: percent}}
	})
}

func (m sender) HandBack(_ context.Context, _, name string) (string, error) {
	return m.command(name, "follows its steps", func(r *v1alpha1.Rollout) { r.Spec.Traffic = nil })
}

func (m sender) Rollback(_ context.Context, _, name, revision string) (string, error) {
	return m.command(name, "rolled back", func(r *v1alpha1.Rollout) { r.Status.RolledBackFrom, r.Status.StableRS = r.Status.StableRS, revision })
}
