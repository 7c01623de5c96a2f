package safety

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ballast-rollouts/ballast/core/internal/observe"
	"github.com/ballast-rollouts/ballast/core/internal/wait"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/traffic"
)

// HandBack is the moves of a Rollout that is being deleted.
type HandBack struct {
	*Moves
	wait     *wait.Wait
	unshares bool
}

// Unshares says that the children no longer need the workload as a second owner.
func (h HandBack) Unshares() bool { return h.unshares }

// Wait is nil unless the workload or a Service is being waited for.
func (h HandBack) Wait() *wait.Wait { return h.wait }

// Done says that the Rollout may go, and its pods with it.
func (h HandBack) Done() bool { return h.wait == nil }

// PlanHandBack gives the workload its pods back, then lets the user's Services and subsets select them, then lets the
// Rollout go. Stable's pods stay until something that works has replaced them, however long that takes.
func PlanHandBack(d *observe.Deletion) HandBack {
	h := replacePods(d)
	// In the background the second owner can go at once. The children then go with the Rollout even if someone removes the finalizer.
	if (d.Shared() || d.Orphaning) && (h.Done() || !d.Foreground) {
		// A cache could show the witness from before the garbage collector's turn.
		h.unshares, h.followup.NeedsLiveView = d.Live, !d.Live
		h.wait = cmp.Or(h.wait, wait.For(wait.NextPass, "deleting: leaving the children to the garbage collector"))
	}
	return h
}

func replacePods(d *observe.Deletion) HandBack {
	rollout, h := d.Rollout, HandBack{Moves: &Moves{}}
	if !slices.Contains(rollout.Finalizers, names.HandBackFinalizer) {
		return h
	}
	if w := d.Workload; w != nil {
		pods := max(ptr.Deref(rollout.Spec.Replicas, 1), rollout.Status.HPAReplicas)
		if d.WorkloadAborted && pods > 0 {
			h.wait = wait.For(wait.Person, "deleting: waiting for the %s %s: it has the template that was aborted; give it one that works, or remove the finalizer %s",
				w.Kind.Name, w.Object.GetName(), names.HandBackFinalizer)
			return h
		}
		if w.Replicas < pods {
			h.workload.scale = Scale{w, pods}
		}
		if min(w.Replicas, w.Available) < pods {
			h.wait = wait.For(wait.Pods, "deleting: waiting for the %s %s: %d of %d pods are available", w.Kind.Name, w.Object.GetName(), w.Available, pods)
			return h
		}
	}
	for _, service := range d.Services {
		h.selectors = append(h.selectors, Selector{Service: service})
	}
	if len(h.selectors) > 0 {
		h.wait = wait.For(wait.Router, "deleting: waiting for the Service %s to get its selector back", d.Services[0].Name)
	} else if d.FixedNames != nil {
		stable := traffic.Backend{Service: d.FixedNames[0], Weight: traffic.Full}
		h.plan = &traffic.Plan{
			Namespace: rollout.Namespace, Name: rollout.Name, Seed: string(rollout.UID), Last: true,
			Backends: []traffic.Backend{stable}, Stable: stable, Canary: traffic.Backend{Service: d.FixedNames[1]},
		}
		h.wait = wait.For(wait.Router, "deleting: waiting for the route to lead to no single revision")
	}
	return h
}
