package names

import (
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Revision is the names by which one revision is known.
type Revision struct {
	Name, Hash string
	Number     int64
	// EarlierNumbers are those that it had before it was rolled back to.
	EarlierNumbers []string
	Version        string
	// Experiment is the name of its template in an experiment step, if it is temporary.
	Experiment string
}

// RevisionOf reads the names from one of a revision's children.
func RevisionOf(child metav1.Object) Revision {
	name, childLabels, annotations := child.GetName(), child.GetLabels(), child.GetAnnotations()
	number, _ := strconv.ParseInt(annotations[v1alpha1.RevisionAnnotation], 10, 64) // 0 sorts as the oldest
	return Revision{
		Name: name, Hash: HashOf(name), Number: number, EarlierNumbers: strings.Fields(annotations[EarlierNumbersAnnotation]),
		Version: childLabels[v1alpha1.VersionLabel], Experiment: childLabels[v1alpha1.ExperimentLabel],
	}
}

// HashOf returns the hash in a child's name.
func HashOf(child string) string {
	return child[strings.LastIndexByte(child, '-')+1:]
}

// Names lets a type that embeds a Revision be looked up.
func (r Revision) Names() Revision { return r }

// Lookup finds the revision that a person means: stable or latest, whose hashes are given, or else by
// hash or name, by number, by an earlier number, or by version. Of several, the highest number wins.
func Lookup[R interface{ Names() Revision }](revisions []R, name, stable, latest string) (found R, ok bool) {
	hash := name
	switch name {
	case "stable":
		hash = stable
	case "latest":
		hash = latest
	}
	for _, matches := range []func(Revision) bool{
		func(r Revision) bool { return r.Hash == hash || r.Name == name },
		func(r Revision) bool { return strconv.FormatInt(r.Number, 10) == name },
		func(r Revision) bool { return slices.Contains(r.EarlierNumbers, name) },
		func(r Revision) bool { return r.Version == name && name != "" },
	} {
		for _, candidate := range revisions {
			if r := candidate.Names(); r.Experiment == "" && matches(r) && (!ok || r.Number >= found.Names().Number) {
				found, ok = candidate, true
			}
		}
		if ok {
			break
		}
	}
	return found, ok
}
