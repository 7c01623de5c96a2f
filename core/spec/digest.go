package spec

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/ballast-rollouts/ballast/core/names"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// Digest shortens a Record to a hash of each field, such as "ingress.metadata". It is "" for one that is missing or damaged.
func Digest(record string) string {
	if hashes := fieldHashes(record); hashes != nil {
		return k8s.JSON(hashes)
	}
	return ""
}

// ChangedSince lists the fields in which a spec differs from the one that a Digest was made of.
func ChangedSince(digest string, spec *v1alpha1.RolloutSpec) []string {
	paths, _ := ChangedBetween(digest, Digest(Record(spec)))
	return paths
}

// ChangedBetween lists the fields in which two Digests differ. That is not known if one is missing or damaged.
func ChangedBetween(earlier, later string) (paths []string, known bool) {
	var was, is map[string]string
	if json.Unmarshal([]byte(earlier), &was) != nil || json.Unmarshal([]byte(later), &is) != nil || was == nil || is == nil {
		return nil, false
	}
	either := maps.Clone(is)
	maps.Copy(either, was)
	for _, path := range slices.Sorted(maps.Keys(either)) {
		if was[path] != is[path] {
			paths = append(paths, "spec."+path)
		}
	}
	return paths, true
}

func fieldHashes(record string) map[string]string {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(record), &fields) != nil {
		return nil
	}
	delete(fields, "traffic") // it steers one release
	hashes := map[string]string{}
	for name, value := range fields {
		var inner map[string]json.RawMessage
		if json.Unmarshal(value, &inner) != nil || len(inner) == 0 {
			hashes[name] = names.Hash(string(value))
		}
		for innerName, value := range inner {
			hashes[name+"."+innerName] = names.Hash(string(value))
		}
	}
	return hashes
}
