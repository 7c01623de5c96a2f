package observe

import (
	"cmp"
	"encoding/json"

	"github.com/ballast-rollouts/ballast/core/internal/ports"
	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Settings are the parts of the spec that a revision keeps as it has served with them (P9). Its ReplicaSet and its Service each have a copy.
type Settings struct {
	ports.Targets
	// Protocol is the one that Skipper spoke to it.
	Protocol string `json:"protocol,omitempty"`
	// Bounds are those of its autoscaler.
	Bounds Bounds `json:"bounds,omitzero"`
	// Edit is the last edit of the bounds alone that it knows of. One that was history at the time learns of it from stable.
	Edit BoundsEdit `json:"edit,omitzero"`
	// KeptReplicas is the Rollout's size from when its autoscaler was removed, until spec.replicas is set.
	KeptReplicas int32 `json:"keptReplicas,omitempty"`
	// Seen is only on the ReplicaSet.
	Seen Seen `json:"seen,omitzero"`
}

// Bounds are an autoscaler's minReplicas and maxReplicas.
type Bounds struct {
	Min int32 `json:"min"`
	Max int32 `json:"max"`
}

// BoundsEdit is numbered from 1.
type BoundsEdit struct {
	Bounds
	Number int32 `json:"number"`
}

// Seen is what the last accepted spec asked for. It tells an edit that comes alone from one that comes with a template.
type Seen struct {
	Template string `json:"template"` // a hash
	Bounds   Bounds `json:"bounds,omitzero"`
	// Port is the one that the route named, and Target where the spec had it lead.
	Port     string `json:"port,omitempty"`
	Target   int32  `json:"target,omitempty"`
	Protocol string `json:"protocol,omitempty"`
}

func (r *Revision) storedSettings() Settings {
	var ofReplicaSet, ofService string
	if r.ReplicaSet != nil {
		ofReplicaSet = r.ReplicaSet.Annotations[names.SettingsAnnotation]
	}
	if r.Service != nil {
		ofService = r.Service.Annotations[names.SettingsAnnotation]
	}
	var settings Settings
	if text := cmp.Or(ofReplicaSet, ofService); text != "" && json.Unmarshal([]byte(text), &settings) == nil {
		return settings
	}
	if r.base != nil {
		return Settings{Targets: r.base.Targets, Protocol: r.base.Protocol}
	}
	return Settings{}
}

// Settings returns what a revision is to have. They are worked out on first use, since most revisions are only history.
func (o *Observed) Settings(r *Revision) *Settings {
	if r.settings != nil {
		return r.settings
	}
	if r.TakenOver() {
		r.settings, r.ports = o.takenOverSettings(r)
		return r.settings
	}
	stored := r.storedSettings()
	settings := Settings{Targets: stored.Targets, Protocol: stored.Protocol, KeptReplicas: o.KeptReplicas, Seen: Seen{Template: o.appliedTemplate}}
	if o.Spec.Autoscaler != nil {
		settings.Seen.Bounds = o.AskedBounds()
		settings.Bounds, settings.Edit = o.keepBounds(r, stored)
	}
	if o.HasServices() && r.Source() != nil {
		settings, r.ports = o.withBackend(r, stored, settings)
	}
	if o.Rejection != nil {
		settings.Seen = stored.Seen // an edit counts once it is accepted, with the template that it came with
	}
	if o.Spec.Autoscaler == nil && settings.Seen.Port == "" {
		settings.Seen = Seen{} // nothing depends on it
	}
	r.settings = &settings
	return r.settings
}

// AskedBounds are those of the spec, which must have an autoscaler.
func (o *Observed) AskedBounds() Bounds {
	return boundsOf(o.Spec.Autoscaler)
}

func boundsOf(autoscaler *v1alpha1.Autoscaler) Bounds {
	if autoscaler == nil {
		return Bounds{}
	}
	return Bounds{spec.MinReplicas(autoscaler), autoscaler.MaxReplicas}
}

// keepBounds lets an edit of the bounds alone reach every revision, and one that comes with another template only the new one.
// If v2 comes with 1-2 where v1 has 6-12, v1 keeps 6-12 through an abort and an undo, until the bounds are edited again.
func (o *Observed) keepBounds(r *Revision, stored Settings) (Bounds, BoundsEdit) {
	edit := stored.Edit
	if keeper := o.keeper(); r != keeper {
		if known := o.Settings(keeper).Edit; known.Number > edit.Number {
			edit = known
		}
	} else if asked := o.AskedBounds(); o.Rejection == nil && asked != stored.Seen.Bounds && o.appliedTemplate == stored.Seen.Template {
		edit = BoundsEdit{asked, edit.Number + 1}
	}
	switch {
	case !stored.Bounds.usable() && o.autoscalerCameLater(r, stored):
		asked, size := o.AskedBounds(), min(r.Replicas, spec.MaxReplicas)
		return Bounds{max(asked.Min, size), max(asked.Max, size)}, edit
	case !stored.Bounds.usable() && o.Applies(r) && boundsOf(o.Applied().Spec.Autoscaler).usable():
		return boundsOf(o.Applied().Spec.Autoscaler), edit // the last accepted spec may be an earlier template's
	case !stored.Bounds.usable():
		return o.AskedBounds(), edit
	case edit != stored.Edit && edit.usable():
		return edit.Bounds, edit
	}
	return stored.Bounds, edit
}

// autoscalerCameLater reports whether a revision runs without an autoscaler, and one has come with another template. Its size is then its minimum.
func (o *Observed) autoscalerCameLater(r *Revision, stored Settings) bool {
	withTemplate := stored.Seen.Template != o.appliedTemplate && (stored.Seen.Template != "" || o.Stored.CurrentPodHash != o.Latest.Hash)
	return withTemplate && r.Autoscaler == nil && r.Replicas > 0 && !o.Applies(r)
}

func (b Bounds) usable() bool {
	return 1 <= b.Min && b.Min <= b.Max && b.Max <= spec.MaxReplicas
}

// DemandOn is the demand as one revision can meet it, which its own maxReplicas limits.
func (o *Observed) DemandOn(r *Revision) Demand {
	demand := o.Demand
	if o.Spec.Autoscaler != nil {
		demand.Most = o.Settings(r).Bounds.Max
	}
	return demand
}
