package istio

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/borrowed"
	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

// subsets is what the DestinationRule says. It is zero if the router splits between Services.
type subsets struct {
	host   string
	hashes map[string]string
}

// allowAbort reports whether a plan uses only the stable subset, and that has its label already. What else is wrong
// with the DestinationRule must then not keep the weights where they are (P11).
func (s subsets) allowAbort(plan traffic.Plan) bool {
	stable := plan.Stable
	return isAllStable(plan) && stable.Hash != "" && s.hashes[stable.Service] == stable.Hash
}

func (r router) readSubsets(store k8s.Store) (subsets, error) {
	ref := r.spec.DestinationRule
	if ref == nil {
		return subsets{}, nil
	}
	read := subsets{hashes: map[string]string{ref.StableSubsetName: "", ref.CanarySubsetName: ""}}
	object, err := borrowed.Get(store, DestinationRuleKind, ref.Name)
	if err != nil || object == nil {
		return read, err
	}
	read.host = borrowed.Text(borrowed.Child(object.Object, "spec"), "host")
	for name := range read.hashes {
		read.hashes[name] = borrowed.Text(borrowed.Child(findSubset(object, name), "labels"), k8s.HashLabel)
	}
	return read, nil
}

func (r router) writeSubsets(ctx context.Context, store k8s.Store, plan traffic.Plan) error {
	ref := r.spec.DestinationRule
	if ref == nil {
		return nil
	}
	return borrowed.Edit(ctx, store, DestinationRuleKind, ref.Name, func(object *unstructured.Unstructured) error {
		// A manifest that lists subsets conflicts with their labels in a server-side apply, so it may leave the list to Ballast.
		if spec := borrowed.Child(object.Object, "spec"); spec != nil && spec["subsets"] == nil {
			spec["subsets"] = []any{borrowed.Fields{"name": ref.StableSubsetName}, borrowed.Fields{"name": ref.CanarySubsetName}}
		}
		for _, name := range append([]string{ref.StableSubsetName, ref.CanarySubsetName}, ref.AdditionalSubsetNames...) {
			if findSubset(object, name) == nil {
				return fmt.Errorf("it has no subset %s: add it", name)
			}
		}
		for _, backend := range []traffic.Backend{plan.Stable, plan.Canary} {
			subset := findSubset(object, backend.Service)
			if plan.Last {
				delete(borrowed.Child(subset, "labels"), k8s.HashLabel)
			}
			// Otherwise the label stays: without it the subset would select every revision.
			if backend.Hash == "" {
				continue
			}
			if borrowed.Child(subset, "labels") == nil {
				subset["labels"] = borrowed.Fields{}
			}
			borrowed.Child(subset, "labels")[k8s.HashLabel] = backend.Hash
		}
		return nil
	})
}

func findSubset(rule *unstructured.Unstructured, name string) borrowed.Fields {
	for _, subset := range borrowed.List(borrowed.Child(rule.Object, "spec"), "subsets") {
		if borrowed.Text(subset, "name") == name {
			return subset
		}
	}
	return nil
}
