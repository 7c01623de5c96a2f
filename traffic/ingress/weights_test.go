package ingress

import (
	"encoding/json"
	"testing"

	"github.com/zalando/skipper/eskip"

	"github.com/ballast-rollouts/ballast/traffic"
	"github.com/ballast-rollouts/ballast/traffic/internal/layout"
)

// It follows the arithmetic of both of Skipper's algorithms, for every split of three in which one has a small weight.
func TestSkipperCanReadBackEveryShareThatItPrints(t *testing.T) {
	for small := traffic.Weight(1); small <= 2; small++ {
		for other := traffic.Weight(1); small+other < traffic.Full; other++ {
			rest := traffic.Full - small - other
			for _, split := range []traffic.Split{{"a": small, "b": other, "c": rest}, {"a": other, "b": small, "c": rest}} {
				var weights struct{ A, B, C float64 }
				text := weightsAnnotation(plan(split).Backends)
				if err := json.Unmarshal([]byte(text), &weights); err != nil {
					t.Fatal(err)
				}
				sum := weights.A + weights.B + weights.C
				printed := layout.Predicate("Shares", weights.A/sum, weights.B/(sum-weights.A), (weights.A+weights.B)/sum).String()
				if _, err := eskip.ParsePredicates(printed); err != nil {
					t.Fatalf("%s gives %s: %v", text, printed, err)
				}
			}
		}
	}
}
