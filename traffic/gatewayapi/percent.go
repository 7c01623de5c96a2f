package gatewayapi

import (
	"errors"
	"slices"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
)

// The standard CRDs before v1.3 prune a mirror's percent, and a mirror without one copies every request.
// So a partial mirror is preceded by a trial: a rule that serves nothing, and shows what the API server keeps.

var errPercentDropped = errors.New("its CRD drops a mirror's percent, so every request would be copied: " +
	"leave out the percentage, or install the Gateway API CRDs v1.3 or later, abort and retry")

// percentSupport is what is known of the CRD.
type percentSupport int

const (
	percentUntried percentSupport = iota
	percentKept
	percentDropped
)

// storableRules returns the managed rules, with partial mirrors only once the CRD is known to keep them.
func (h httpRoute) storableRules(routes []traffic.ManagedRoute) ([]borrowed.Fields, percentSupport, error) {
	rules, err := h.managedRules(routes)
	support := h.percentSupport()
	if err != nil || support == percentKept || !slices.ContainsFunc(rules, hasPercent) {
		return rules, percentKept, err
	}
	rules, err = h.managedRules(slices.DeleteFunc(slices.Clone(routes), isPartialMirror))
	if support == percentUntried {
		rules = append(rules, h.trialRule(routes[0].To.Service))
	}
	return rules, support, err
}

func (h httpRoute) percentSupport() percentSupport {
	support := percentUntried
	if h.percentDropped {
		support = percentDropped
	}
	for _, rule := range h.added {
		if hasPercent(rule) {
			return percentKept
		}
		if matches, _ := matchesOf(rule); len(matches) == 1 && matches[0].Path.Value == h.trialPath() {
			support = percentDropped
		}
	}
	if slices.ContainsFunc(h.rules, hasPercent) {
		return percentKept
	}
	return support
}

func (h httpRoute) trialPath() string {
	return "/" + h.rulePrefix + "trial"
}

func (h httpRoute) trialRule(service string) borrowed.Fields {
	split := h.rules[slices.IndexFunc(h.rules, h.isSplit)]
	return borrowed.Fields{
		"matches": []any{borrowed.Fields{"path": borrowed.Fields{"type": "Exact", "value": h.trialPath()}}},
		"filters": []any{mirrorFilter(h.destinations.Find(backendRefs(split), service), 0)},
	}
}

func isPartialMirror(route traffic.ManagedRoute) bool {
	return route.Mirror != nil && borrowed.Percentage(route.Mirror) < 100
}

func hasPercent(rule borrowed.Fields) bool {
	return slices.ContainsFunc(borrowed.List(rule, "filters"), func(filter borrowed.Fields) bool {
		return borrowed.Child(filter, "requestMirror")["percent"] != nil
	})
}

// withoutPercent returns a rule as such a CRD stores it.
func withoutPercent(rule borrowed.Fields) borrowed.Fields {
	rule = borrowed.Copy(rule)
	for _, filter := range borrowed.List(rule, "filters") {
		delete(borrowed.Child(filter, "requestMirror"), "percent")
	}
	return rule
}
