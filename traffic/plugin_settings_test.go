package traffic

import (
	"maps"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/ballast-rollouts/ballast/traffic/k8s"
)

func TestPluginWeightsAreWholeNumbers(t *testing.T) {
	for _, test := range []struct {
		name  string
		max   int32
		split Split
		want  map[string]int32
	}{
		{"whole percentages", 100, Split{"a": 7000, "b": 3000}, map[string]int32{"a": 70, "b": 30}},
		{"the lighter one gets no more than planned", 100, Split{"a": 8334, "b": 1666}, map[string]int32{"a": 84, "b": 16}},
		{"whichever that is", 100, Split{"a": 99, "b": 9901}, map[string]int32{"a": 0, "b": 100}},
		{"three", 100, Split{"a": 3333, "b": 3334, "c": 3333}, map[string]int32{"a": 33, "b": 34, "c": 33}},
		{"one out of three", 3, Split{"a": 6667, "b": 3333}, map[string]int32{"a": 2, "b": 1}},
		{"hundredths", 10000, Split{"a": 9999, "b": 1}, map[string]int32{"a": 9999, "b": 1}},
		{"no overflow", 2_000_000_000, Split{"a": 7500, "b": 2500}, map[string]int32{"a": 1_500_000_000, "b": 500_000_000}},
	} {
		if got := (PluginSettings{MaxWeight: test.max}).Units(test.split); !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestAPluginRefusesWeightsBetweenItsUnits(t *testing.T) {
	for _, test := range []struct {
		max     int32
		weight  Weight
		refused bool
	}{{100, 1000, false}, {100, 1050, true}, {100, 10, true}, {1000, 10, false}, {1000, 1, true}, {3, 3333, false}, {3, 5000, true}, {100_000_000, 1, false}} {
		errs := PluginSettings{MaxWeight: test.max}.Validate(Needs{Weights: []k8s.Field[Weight]{{Value: test.weight, Path: field.NewPath("setWeight")}}})
		if len(errs) > 0 != test.refused {
			t.Errorf("%s out of %d: got %v", test.weight, test.max, errs)
		}
	}
}
