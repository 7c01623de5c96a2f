package kube

import (
	"encoding/json"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/utils/lru"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// strategies decodes each distinct strategy once, by its text. Steps are most of a Rollout, they come again with every status
// write, and Rollouts from one chart have the same. Cached objects are never changed, so they can share them.
type strategies struct{ recent *lru.Cache }

const (
	maxStrategies   = 256
	maxStrategySize = 16 << 10
)

func newStrategies() strategies { return strategies{lru.New(maxStrategies)} }

// decodeRollout gives what Rollout.UnmarshalJSON does.
func (s strategies) decodeRollout(data []byte, into *v1alpha1.Rollout) error {
	type fields v1alpha1.Rollout
	var rollout struct {
		fields
		Spec struct {
			v1alpha1.RolloutSpec
			Strategy json.RawMessage `json:"strategy"`
		} `json:"spec"`
	}
	if kjson.Unmarshal(data, &rollout) != nil || !s.decode(rollout.Spec.Strategy, &rollout.Spec.RolloutSpec.Strategy) {
		return into.UnmarshalJSON(data) // which says what is wrong with it
	}
	*into = v1alpha1.Rollout(rollout.fields)
	into.Spec = rollout.Spec.RolloutSpec
	return nil
}

func (s strategies) decode(text []byte, into *v1alpha1.Strategy) (ok bool) {
	if known, found := s.recent.Get(string(text)); found {
		*into = known.(v1alpha1.Strategy)
		return true
	}
	if len(text) > 0 && kjson.Unmarshal(text, into) != nil {
		return false
	}
	if into.Canary != nil {
		into.Canary.Steps = slices.Clone(into.Canary.Steps) // decoding leaves spare room
	}
	if len(text) <= maxStrategySize {
		s.recent.Add(string(text), *into)
	}
	return true
}
