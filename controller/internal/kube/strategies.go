package kube

import (
	"encoding/json"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"
	apiwatch "k8s.io/apimachinery/pkg/watch"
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

// decodeEvent gives what Rollout.UnmarshalJSON does, in one go with the event around it. It returns nil for anything but a sound Rollout.
func (s strategies) decodeEvent(line []byte) (apiwatch.EventType, *v1alpha1.Rollout) {
	type fields v1alpha1.Rollout
	var event struct {
		Type   apiwatch.EventType `json:"type"`
		Object struct {
			fields
			Spec struct {
				v1alpha1.RolloutSpec
				Strategy json.RawMessage `json:"strategy"`
			} `json:"spec"`
		} `json:"object"`
	}
	spec := &event.Object.Spec
	if kjson.Unmarshal(line, &event) != nil || event.Type == apiwatch.Error || !s.decode(spec.Strategy, &spec.RolloutSpec.Strategy) {
		return "", nil
	}
	rollout := v1alpha1.Rollout(event.Object.fields)
	rollout.Spec = spec.RolloutSpec
	return event.Type, &rollout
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
