package compare

// Watch asks for two Services of a Rollout to be compared. The zero value only asks to be told if that could not be done.
type Watch struct {
	// Attempt is the status.attempt that the evidence belongs to.
	Attempt        int32
	Canary, Stable string
	Limits         Limits
	// Recorded is the evidence in status, to go on from if there is no other.
	Recorded Summary
	// CanaryNeeds and StableNeeds are the totals of split requests at which the release may move on.
	CanaryNeeds, StableNeeds int64
	// HeaderRoutes says that the steps lead requests to the canary by header, and HeaderOnly that it has no weight beside them.
	// CanaryNeeds then counts those requests.
	HeaderRoutes, HeaderOnly bool
}

// Compares reports whether the watch names any Service.
func (w *Watch) Compares() bool { return w.Canary != "" }

// Report is the evidence for a Watch, which is usually ahead of status.
type Report struct {
	Attempt int32
	Summary
	// Seeing is true while at least one Skipper can be read.
	Seeing bool
	// Problem says why some Skipper cannot be.
	Problem string
	// ErrorsOnly says that none of those that can be has the durations of the answers.
	ErrorsOnly bool
}

// Standing is what a report comes to. Only when it changes is a decision needed at once.
type Standing int

// The first that applies is the standing, except that with header routes alone a suspicion needs no minimum of requests.
const (
	Worse Standing = iota
	Blind
	WarmingUp
	ShortOfRequests
	Suspect
	NoWorse
)

// Standing sums up a report.
func (w *Watch) Standing(report Report) Standing {
	// Once the header routes are gone, no request can prove or dispel what they have suggested.
	suspectByHeader := w.HeaderRoutes && report.Scores.HeaderErrors() > 0
	switch {
	case report.Scores.Worse():
		return Worse
	case !report.Seeing:
		return Blind
	case w.HeaderOnly && suspectByHeader:
		return Suspect
	case w.HeaderOnly && report.ByHeader.Requests < w.CanaryNeeds:
		return ShortOfRequests
	case w.HeaderOnly:
		return NoWorse
	case !report.WarmedUp(w.Limits.WarmupSeconds):
		return WarmingUp
	case report.BySplit().Requests < w.CanaryNeeds || report.Stable.Requests < w.StableNeeds:
		return ShortOfRequests
	case report.Scores.Suspect() || suspectByHeader:
		return Suspect
	}
	return NoWorse
}
