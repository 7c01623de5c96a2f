package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Agent is the kind of thing that has made a change.
type Agent string

// The agents. A person also stands for whatever edits the spec.
const (
	ByPerson   Agent = "person"
	ByStep     Agent = "step"
	ByGuard    Agent = "guard"
	ByAnalysis Agent = "analysis"
	ByFailover Agent = "failover"
	ByDeadline Agent = "deadline"
	ByLeader   Agent = "leader"
)

// Origin says who or what has made a change, and why.
type Origin struct {
	// By is person, step, guard, analysis, failover, deadline or leader.
	By Agent `json:"by,omitempty"`
	// User is the person's name, if they used one of Ballast's verbs.
	User string `json:"user,omitempty"`
	// Reason is the person's, or what a check has found.
	Reason string `json:"reason,omitempty"`
}

// String gives an origin as events have it: "cause: person, user: alice, reason: checkout is down".
func (o Origin) String() string {
	text := "cause: " + string(o.By)
	if o.User != "" {
		text += ", user: " + o.User
	}
	if o.Reason != "" {
		text += ", reason: " + o.Reason
	}
	return text
}

// TrafficSwitch is one change of the weights.
type TrafficSwitch struct {
	// Time of the switch.
	Time metav1.MicroTime `json:"time"`
	// Cause says what asked for it, such as step 2/5, promotion, abort or failover.
	Cause  string `json:"cause"`
	Origin `json:",inline"`
	// Weights lists each revision that had weight before or after.
	Weights []WeightChange `json:"weights"`
}

// WeightChange is one revision's part in a switch.
type WeightChange struct {
	// Revision is the number that it had at the time.
	Revision int64 `json:"revision"`
	// PodTemplateHash is its hash.
	PodTemplateHash string `json:"podTemplateHash"`
	// Before is its earlier percentage.
	Before float64 `json:"before"`
	// After is its new percentage.
	After float64 `json:"after"`
}

// Outcome is how a release has ended.
type Outcome string

// The outcomes.
const (
	// Promoted means that its revision became stable.
	Promoted Outcome = "Promoted"
	// Aborted means that its requests went back to stable.
	Aborted Outcome = "Aborted"
	// Replaced means that another template was applied first.
	Replaced Outcome = "Replaced"
	// RolledBack is the entry of a rollback, whose revision is the one that the requests returned to.
	RolledBack Outcome = "RolledBack"
)

// Release is one try to make a revision stable. Once it has endedAt, it never changes.
type Release struct {
	// Revision is the number that it had at the time.
	Revision int64 `json:"revision"`
	// PodTemplateHash is its hash.
	PodTemplateHash string `json:"podTemplateHash"`
	// Version is its pods' app.kubernetes.io/version label.
	Version string `json:"version,omitempty"`
	// Images are those of its first ten containers.
	// +listType=atomic
	Images []string `json:"images,omitempty"`
	// ChangeCause is the annotation kubernetes.io/change-cause that came with its template.
	ChangeCause string `json:"changeCause,omitempty"`
	// StartedAt is when the controller began it.
	StartedAt metav1.Time `json:"startedAt"`
	// Started says who began it, if they used one of Ballast's verbs.
	Started Origin `json:"started,omitempty,omitzero"`
	// PassedFreeze says who let it through a Freeze, and why.
	PassedFreeze Origin `json:"passedFreeze,omitempty,omitzero"`
	// Outcome is Promoted, Aborted, Replaced or RolledBack, and is absent while the release is under way.
	Outcome Outcome `json:"outcome,omitempty"`
	// EndedAt is when it got that outcome. For a rollback it is when all requests had returned.
	EndedAt *metav1.Time `json:"endedAt,omitempty"`
	// Ended says who or what gave it that outcome.
	Ended Origin `json:"ended,omitempty,omitzero"`
}
