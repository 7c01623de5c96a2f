// Package names says what a Rollout's children are called and labelled, and which revision a person means.
package names

import (
	"fmt"
	"hash/fnv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/ballast-rollouts/ballast/core/kinds"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// A child's name is at most 57 characters, so that its pods' names keep all of it as their prefix.
const (
	hashLength    = 10
	maxNameLength = 57 - 1 - hashLength
)

// LabelValue returns the value of the label ballast.dev/rollout for a Rollout, which is also how its
// children's names begin. It is the name itself, unless that could not begin a Service's name.
func LabelValue(name string) string {
	if len(name) <= maxNameLength && name != "" && name[0] >= 'a' && !strings.Contains(name, ".") {
		return name
	}
	readable := strings.ReplaceAll(name, ".", "-")
	if readable == "" || readable[0] < 'a' {
		readable = "r" + readable
	}
	return readable[:min(len(readable), maxNameLength-1-hashLength)] + "-" + Hash(name)
}

// Child returns the name of a revision's ReplicaSet, Service and autoscaler.
func Child(rollout, hash string) string {
	return LabelValue(rollout) + "-" + hash
}

// Witness returns the name of the Service that shows in which way a Rollout with a workload has been deleted.
func Witness(rollout string) string {
	return Child(rollout, "hand-back")
}

// IsChild reports whether some revision of a Rollout could have a name.
func IsChild(rollout, name string) bool {
	hash, ok := strings.CutPrefix(name, Child(rollout, ""))
	return ok && len(hash) == hashLength
}

// ConfigMap depends on the content, so revisions share an inline ConfigMap exactly when it is the same.
// Pods refer to it by this name, which therefore must never change for given content.
func ConfigMap(rollout string, inline v1alpha1.InlineConfigMap) string {
	return inline.Name + "-" + Hash(rollout+k8s.JSON(inline.Data))
}

// Selector picks exactly one revision's pods. It depends on nothing that a user can change.
func Selector(rollout, hash string) map[string]string {
	return map[string]string{v1alpha1.RolloutLabel: LabelValue(rollout), v1alpha1.HashLabel: hash}
}

// Owner returns a Rollout as the owner of its children.
func Owner(rollout metav1.Object) k8s.Owner {
	return k8s.Owner{Object: rollout, Kind: kinds.Rollout, Labels: labels.Set{v1alpha1.RolloutLabel: LabelValue(rollout.GetName())}}
}

// Hash returns ten characters that are safe in a name and spell no word.
func Hash(text string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text))
	return rand.SafeEncodeString(fmt.Sprintf("%010d", hash.Sum64()%1e10))
}
