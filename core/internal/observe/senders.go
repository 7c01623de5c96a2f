package observe

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Taken returns the command that the last decision has taken up and this one acts on, if it has one of some verbs.
func (o *Observed) Taken(verbs ...v1alpha1.Verb) *v1alpha1.Command {
	if c := o.Stored.Command; c != nil && c.Time != nil && slices.Contains(verbs, c.Verb) {
		return c
	}
	return nil
}

// Sender is the person behind a change that one of some verbs would make. One who has written status or the spec
// in another way has no name.
func (o *Observed) Sender(verbs ...v1alpha1.Verb) v1alpha1.Origin {
	if c := o.Taken(verbs...); c != nil {
		return c.Origin()
	}
	for _, edit := range o.newEdits() {
		if edit.current && slices.Contains(verbs, edit.Verb) {
			return edit.Origin()
		}
	}
	return v1alpha1.Origin{By: v1alpha1.ByPerson}
}

// Author is the Sender of the latest revision's template, which may have waited behind a hold since.
func (o *Observed) Author() v1alpha1.Origin {
	var since time.Time
	if releases := o.Stored.Releases; len(releases) > 0 {
		since = releases[len(releases)-1].StartedAt.Time
	}
	for _, c := range slices.Backward(slices.Concat(o.Stored.Commands, o.NewEdits())) {
		if setsTemplate(c.Verb) && c.To == o.appliedTemplate && (c.Time == nil || c.Time.After(since.Add(time.Second))) {
			return c.Origin()
		}
	}
	return v1alpha1.Origin{By: v1alpha1.ByPerson}
}

func setsTemplate(verb v1alpha1.Verb) bool {
	return verb == v1alpha1.VerbSetImage || verb == v1alpha1.VerbUndo
}

// Promoter is the Sender of a promote, which may have waited for the end of spec.paused.
func (o *Observed) Promoter(verb v1alpha1.Verb) v1alpha1.Origin {
	if o.Taken(verb) == nil {
		for _, c := range slices.Backward(o.Stored.Commands) {
			meant := o.Stored.IsAt(c.Position) || strings.HasPrefix(c.Position, o.Stored.Position()+".") // its pause has been cleared since
			if c.Verb == verb && c.Refusal == "" && c.Position != "" && meant {
				return c.Origin()
			}
		}
	}
	return o.Sender(verb)
}

// NewEdits are the commands that have edited the spec, or the workload, since status was written.
func (o *Observed) NewEdits() (commands []v1alpha1.Command) {
	for _, edit := range o.newEdits() {
		if edit.current && setsTemplate(edit.Verb) {
			edit.To = o.appliedTemplate
		}
		commands = append(commands, edit.Command)
	}
	return commands
}

// newEdit is current unless another has come after it.
type newEdit struct {
	v1alpha1.Command
	current bool
}

func (o *Observed) newEdits() (edits []newEdit) {
	for _, object := range o.editable() {
		seen := o.Stored.WorkloadObservedGeneration
		if _, isRollout := object.(*v1alpha1.Rollout); isRollout {
			seen = o.Stored.ObservedGeneration
		}
		// Once status has been lost, nothing says how old an edit is.
		if seen == 0 || seen == object.GetGeneration() {
			continue
		}
		if edit := editOf(object); edit != nil && seen < edit.Generation && edit.Generation <= object.GetGeneration() {
			edits = append(edits, newEdit{edit.Command, edit.Generation == object.GetGeneration()})
		}
	}
	return edits
}

// ChangeCause is that of the object which holds the template.
func (o *Observed) ChangeCause() string {
	holders := o.editable()
	return holders[len(holders)-1].GetAnnotations()[v1alpha1.ChangeCauseAnnotation]
}

func (o *Observed) editable() []metav1.Object {
	if o.Workload == nil {
		return []metav1.Object{o.Applied()}
	}
	return []metav1.Object{o.Applied(), o.Workload.Object}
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
