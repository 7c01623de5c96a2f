package borrowed

import (
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

const ledgerPrefix = k8s.OwnPrefix + "added-"

// Ledger is what one Rollout has added to an object, kept in an annotation that changes in the same
// write. It describes the additions and not their places, so it stays true when someone re-applies or
// reorders the object. While there are none, there is no annotation.
type Ledger struct {
	// Services are the additional destinations.
	Services []string `json:"services,omitempty"`
	// Rules are the digests of managed rules, where a rule may not be able to keep a name.
	Rules []string `json:"rules,omitempty"`
	// PercentDropped says that the object cannot hold the partial mirror that is wanted, so that it is tried only once.
	PercentDropped bool `json:"percentDropped,omitempty"`
	// Exact is the split that the object's weights stand for, where they are too coarse to say it.
	Exact traffic.Split `json:"exact,omitempty"`
}

// ReadLedger returns what a Rollout has added to an object.
func ReadLedger(object metav1.Object, rollout string) (Ledger, error) {
	var ledger Ledger
	if text, ok := object.GetAnnotations()[ledgerKey(rollout)]; ok {
		if err := json.Unmarshal([]byte(text), &ledger); err != nil {
			return Ledger{}, fmt.Errorf("annotation %s is damaged (%w): remove it and apply your manifest again", ledgerKey(rollout), err)
		}
	}
	return ledger, nil
}

// RulesOfAll returns the Rules in every Rollout's ledger. A damaged one is its Rollout's to report.
func RulesOfAll(object metav1.Object) []string {
	var rules []string
	for key, text := range object.GetAnnotations() {
		var ledger Ledger
		if strings.HasPrefix(key, ledgerPrefix) && json.Unmarshal([]byte(text), &ledger) == nil {
			rules = append(rules, ledger.Rules...)
		}
	}
	return rules
}

// Save records the ledger in an object.
func (l Ledger) Save(object metav1.Object, rollout string) {
	annotations, key := object.GetAnnotations(), ledgerKey(rollout)
	if len(l.Services)+len(l.Rules)+len(l.Exact) > 0 || l.PercentDropped {
		object.SetAnnotations(labels.Merge(annotations, labels.Set{key: k8s.JSON(l)}))
	} else if _, ok := annotations[key]; ok {
		if delete(annotations, key); len(annotations) == 0 {
			annotations = nil
		}
		object.SetAnnotations(annotations)
	}
}

// RulePrefix begins the names of a Rollout's managed rules. Several Rollouts may share an object.
func RulePrefix(rollout string) string {
	return "ballast-" + Digest(rollout) + "-"
}

func ledgerKey(rollout string) string {
	return ledgerPrefix + Digest(rollout)
}

// Digest returns a short name for some content.
func Digest(content string) string { return layout.Digest(content)[:10] }
