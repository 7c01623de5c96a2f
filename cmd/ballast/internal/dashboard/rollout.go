package dashboard

import (
	"cmp"
	"encoding/json"
	"html/template"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// rollout is a Rollout as the pages show it. It is never changed once it is in the store.
type rollout struct {
	// render gives its parts of the fleet and of the feed. As a function in first place, it also ends a
	// reflect.DeepEqual of two rollouts at once: a rollout equals only itself.
	render func(fragment) (template.HTML, error)

	key   key
	Phase v1alpha1.Phase
	// rank is the index of that in phases.
	rank int
	// words is what a search looks through, in lower case.
	words string
	// These sum its switches up, so that a feed can pass over most Rollouts.
	lastSwitch time.Time
	causes     causeSet
	users      string

	*v1alpha1.Rollout
	Cluster string
	Message string
	// Pending is the command, or the verb that has edited the spec, that waits for the controller.
	Pending *v1alpha1.Command
	// Images are those that get requests, and then those that are to.
	Images    []string
	revisions map[string]revision
	sight     sight
}

// newRollout takes over r, and drops the large parts that no page shows.
func newRollout(cluster string, r *v1alpha1.Rollout) *rollout {
	shown := &rollout{key: key{cluster, r.Namespace, r.Name}, Rollout: r, Cluster: cluster, revisions: nameRevisions(&r.Status), sight: sightOf(r)}
	shown.render, shown.Pending = renderOnce(shown), pendingCommand(r)
	phase, message := standing(r)
	shown.Phase, shown.rank, shown.Message = phase, slices.Index(phases, phase), shown.withNames(message)
	words := []string{cluster + "/" + r.Namespace + "/" + r.Name, string(phase), message}
	for _, live := range r.Status.Traffic {
		words = append(words, live.Version, live.PodTemplateHash)
		if live.Weight > 0 {
			shown.addImages(shown.revisions[live.PodTemplateHash].Images)
		}
	}
	shown.addImages(shown.latest().Images)
	shown.addImages(view.Images(r.Spec.Template))
	shown.words = strings.ToLower(strings.Join(slices.Concat(words, shown.Images, shown.Tags()), " "))
	for _, past := range r.Status.History {
		shown.lastSwitch, shown.causes = past.Time.Time, shown.causes|causesOf(&past)
		if user := strings.ToLower(past.User); !strings.Contains(shown.users, user) {
			shown.users += user + "\n"
		}
	}
	r.ManagedFields, r.Annotations, r.Spec.Template, r.Spec.ConfigurationResources, r.Status.Sources = nil, nil, nil, nil, nil
	return shown
}

func pendingCommand(r *v1alpha1.Rollout) *v1alpha1.Command {
	var edit v1alpha1.Edit
	if r.Status.Command == nil && json.Unmarshal([]byte(r.Annotations[v1alpha1.CommandAnnotation]), &edit) == nil &&
		edit.UID == string(r.UID) && edit.Generation > r.Status.ObservedGeneration {
		return &edit.Command
	}
	return r.Status.Command
}

func (r *rollout) addImages(images []string) {
	for _, image := range images {
		if !slices.Contains(r.Images, image) {
			r.Images = append(r.Images, image)
		}
	}
}

// fragment is a template with all that it depends on beside the Rollout.
type fragment struct {
	template               string
	Index                  int
	Stale, SeveralClusters bool
}

// renderOnce serves all open pages from one rendering of each fragment.
func renderOnce(r *rollout) func(fragment) (template.HTML, error) {
	var rendered sync.Map
	return func(f fragment) (template.HTML, error) {
		if html, ok := rendered.Load(f); ok {
			return html.(template.HTML), nil
		}
		html, err := render(f.template, row{r, f})
		if err == nil {
			rendered.Store(f, html)
		}
		return html, err
	}
}

func (r *rollout) revision(hash string) revision {
	rev := r.revisions[hash]
	rev.Hash = hash
	return rev
}

func (r *rollout) latest() revision { return r.revision(r.Status.CurrentPodHash) }
func (r *rollout) stable() revision { return r.revision(r.Status.StableRS) }

// A word with a dash may name a revision's child. One that goes on, as a pod's name does, stays as it is.
var dashedWord = regexp.MustCompile(`[\w.-]+-\w+`)

// withNames calls revisions in a message what the rest of the page calls them, in place of their ReplicaSets' names.
func (r *rollout) withNames(message string) string {
	return dashedWord.ReplaceAllStringFunc(message, func(word string) string {
		if rev, known := r.revisions[names.HashOf(word)]; known && word == names.Child(r.Name, rev.Hash) {
			return rev.Name()
		}
		return word
	})
}

// Frozen reports whether the message is about a Freeze.
func (r *rollout) Frozen() bool { return r.Status.Freeze != nil && r.reason() == v1alpha1.ReasonFrozen }

// reason is why the Rollout is in its phase.
func (r *rollout) reason() string {
	if ready := meta.FindStatusCondition(r.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Reason
	}
	return ""
}

// The status names a Skipper only in its message, and only if that one keeps the release waiting.
var namedSkipper = regexp.MustCompile(`Skipper https?://([^\s/]*[^\s/:,;])`)

// Tags say in a few words what is unusual. A search finds them.
func (r *rollout) Tags() (tags []string) {
	tag := func(holds bool, text string) {
		if holds {
			tags = append(tags, text)
		}
	}
	tag(r.DeletionTimestamp != nil, "being deleted")
	tag(view.WeightsByHand(r.Rollout), "weights set by hand")
	tag(r.Status.RolledBackFrom != "", "rolled back")
	tag(r.Status.RolledBackFrom == "" && r.Status.Abort, "aborted") // the message may be about the spec
	tag(r.Status.Freeze != nil, "frozen")
	tag(r.reason() == v1alpha1.ReasonBehindLeader, "behind its leader")
	tag(r.reason() == v1alpha1.ReasonTryingRoute, "route on trial")
	if found := namedSkipper.FindStringSubmatch(r.Status.Message); found != nil && r.reason() != v1alpha1.ReasonInvalidSpec {
		tags = append(tags, "Skipper "+found[1]+" lags")
	}
	if pending := r.Pending; pending != nil {
		tags = append(tags, string(pending.Verb)+" pending")
	}
	return tags
}

// standing returns the phase and message of the status, unless they would mislead.
func standing(r *v1alpha1.Rollout) (v1alpha1.Phase, string) {
	switch status := r.Status; {
	case r.DeletionTimestamp != nil:
		return v1alpha1.Progressing, "being deleted"
	case r.DecodeError != "":
		return v1alpha1.Degraded, "cannot be read: " + r.DecodeError
	case !slices.Contains(phases, status.Phase), status.Phase == v1alpha1.Healthy && status.ObservedGeneration != r.Generation:
		return v1alpha1.Progressing, "waiting for the controller to see the spec"
	default:
		return status.Phase, view.Message(&status)
	}
}

// phases are in order of how much they need a person.
var phases = []v1alpha1.Phase{v1alpha1.Degraded, v1alpha1.Paused, v1alpha1.Progressing, v1alpha1.Healthy}

// Path leads from the first page to its own. A context's name may hold any character, as an EKS ARN does.
func (r *rollout) Path() string {
	return "rollouts/" + url.PathEscape(r.Cluster) + "/" + url.PathEscape(r.Namespace) + "/" + url.PathEscape(r.Name)
}

// Shares returns the actual weights.
func (r *rollout) Shares() []share {
	var shares []share
	for _, live := range r.Status.Traffic {
		shares = append(shares, share{revision: r.revisions[live.PodTemplateHash], Weight: live.Weight})
	}
	return stack(shares)
}

// trafficSwitch is one entry of a Rollout's history.
type trafficSwitch struct {
	// Index counts from 1, and joins the list to the chart.
	Index int
	Time  time.Time
	Cause string
	v1alpha1.Origin
	Moves []move
}

type move struct {
	revision
	Before, After float64
}

// switches returns the history, oldest first.
func (r *rollout) switches() []trafficSwitch {
	switches := make([]trafficSwitch, len(r.Status.History))
	for i := range switches {
		switches[i] = r.SwitchAt(i)
	}
	return switches
}

// SwitchAt returns an entry of the history, from 0.
func (r *rollout) SwitchAt(i int) trafficSwitch {
	past := r.Status.History[i]
	s := trafficSwitch{Index: i + 1, Time: past.Time.Time, Cause: past.Cause, Origin: past.Origin}
	for _, weight := range past.Weights {
		s.Moves = append(s.Moves, move{r.revisions[weight.PodTemplateHash].numbered(weight.Revision), weight.Before, weight.After})
	}
	slices.SortStableFunc(s.Moves, func(a, b move) int { return cmp.Compare(b.Number, a.Number) })
	return s
}

// Title tells a check's abort from a person's: "abort by the guard". The steps and a failover are in the cause already.
func (s trafficSwitch) Title() string {
	if s.By == "" || s.By == v1alpha1.ByStep || string(s.By) == s.Cause {
		return s.Cause
	}
	return s.Cause + " " + view.By(v1alpha1.Origin{By: s.By, User: s.User})
}

func (s trafficSwitch) shares(weight func(move) float64) []share {
	var shares []share
	for _, m := range s.Moves {
		shares = append(shares, share{revision: m.revision, Weight: weight(m)})
	}
	return stack(shares)
}
