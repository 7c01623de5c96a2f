package observe

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Senders tells who is behind a change, from the commands in status and from the annotation that a verb leaves on what it edits.
type Senders struct {
	// ChangeCause is that of the object which holds the template.
	ChangeCause string

	stored *v1alpha1.RolloutStatus
	edits  []newEdit
	// template is a hash of the one in the user's spec.
	template string
}

// newEdit is current unless another has come after it.
type newEdit struct {
	v1alpha1.Command
	current bool
}

func findSenders(applied *v1alpha1.Rollout, workload *Workload, stored *v1alpha1.RolloutStatus, template string) Senders {
	s := Senders{stored: stored, template: template}
	read := func(object metav1.Object, seen int64) {
		s.ChangeCause = object.GetAnnotations()[v1alpha1.ChangeCauseAnnotation]
		// Once status has been lost, nothing says how old an edit is.
		if seen == 0 || seen == object.GetGeneration() {
			return
		}
		if edit := editOf(object); edit != nil && seen < edit.Generation && edit.Generation <= object.GetGeneration() {
			s.edits = append(s.edits, newEdit{edit.Command, edit.Generation == object.GetGeneration()})
		}
	}
	if read(applied, stored.ObservedGeneration); workload != nil {
		read(workload.Object, stored.WorkloadObservedGeneration)
	}
	return s
}

// Taken returns the command that the last decision has taken up and this one acts on, if it has one of some verbs.
func (s Senders) Taken(verbs ...v1alpha1.Verb) *v1alpha1.Command {
	if c := s.stored.Command; c != nil && c.Time != nil && slices.Contains(verbs, c.Verb) {
		return c
	}
	return nil
}

// Of returns the person behind a change that one of some verbs would make. One who has written status or the spec
// in another way has no name.
func (s Senders) Of(verbs ...v1alpha1.Verb) v1alpha1.Origin {
	if c := s.Taken(verbs...); c != nil {
		return c.Origin()
	}
	for _, edit := range s.edits {
		if edit.current && slices.Contains(verbs, edit.Verb) {
			return edit.Origin()
		}
	}
	return v1alpha1.Origin{By: v1alpha1.ByPerson}
}

// Author is the sender of the latest revision's template, which may have waited behind a hold since.
func (s Senders) Author() v1alpha1.Origin {
	var since time.Time
	if releases := s.stored.Releases; len(releases) > 0 {
		since = releases[len(releases)-1].StartedAt.Time
	}
	for _, c := range slices.Backward(slices.Concat(s.stored.Commands, s.NewEdits())) {
		if setsTemplate(c.Verb) && c.To == s.template && (c.Time == nil || c.Time.After(since.Add(time.Second))) {
			return c.Origin()
		}
	}
	return v1alpha1.Origin{By: v1alpha1.ByPerson}
}

// AuthorOf is Author also once the latest revision's release is on record.
func (s Senders) AuthorOf(latest *Revision) v1alpha1.Origin {
	if releases := s.stored.Releases; len(releases) > 0 && releases[len(releases)-1].PodTemplateHash == latest.Hash {
		return cmp.Or(releases[len(releases)-1].Started, v1alpha1.Origin{By: v1alpha1.ByPerson})
	}
	return s.Author()
}

func setsTemplate(verb v1alpha1.Verb) bool {
	return verb == v1alpha1.VerbSetImage || verb == v1alpha1.VerbUndo
}

// Promoter is the sender of a promote, which may have waited for the end of spec.paused.
func (s Senders) Promoter(verb v1alpha1.Verb) v1alpha1.Origin {
	if s.Taken(verb) == nil {
		for _, c := range slices.Backward(s.stored.Commands) {
			meant := s.stored.IsAt(c.Position) || strings.HasPrefix(c.Position, s.stored.Position()+".") // its pause has been cleared since
			if c.Verb == verb && c.Refusal == "" && c.Position != "" && meant {
				return c.Origin()
			}
		}
	}
	return s.Of(verb)
}

// NewEdits are the commands that have edited the spec, or the workload, since status was written.
func (s Senders) NewEdits() (commands []v1alpha1.Command) {
	for _, edit := range s.edits {
		if edit.current && setsTemplate(edit.Verb) {
			edit.To = s.template
		}
		commands = append(commands, edit.Command)
	}
	return commands
}

// editOf leaves out an annotation that was copied from another object, or is damaged.
func editOf(object metav1.Object) *v1alpha1.Edit {
	var edit v1alpha1.Edit
	text := object.GetAnnotations()[v1alpha1.CommandAnnotation]
	if text == "" || json.Unmarshal([]byte(text), &edit) != nil || edit.UID != string(object.GetUID()) || !edit.Fits() {
		return nil
	}
	return &edit
}
