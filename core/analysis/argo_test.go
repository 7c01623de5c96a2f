package analysis

import (
	"fmt"
	"os"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

func TestConditionsGiveArgosVerdicts(t *testing.T) {
	text, err := os.ReadFile("testdata/argo.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]any
	if err := yaml.Unmarshal(text, &rows); err != nil || len(rows) == 0 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}
	for _, row := range rows {
		m := metric(t, fmt.Sprintf(`provider: {%s: {}}, successCondition: %q, failureCondition: %q`, row[0], row[2], row[3]))
		want := phases[row[len(row)-1].(string)[0]]
		if got := m.Judge(t.Context(), asFetched(row[0], row[1])); got.Phase != want {
			t.Errorf("%v: got %s (%s), want %s", row, got.Phase, got.Message, want)
		}
	}
}

// asFetched gives a value from YAML the types that a provider returns.
func asFetched(provider, value any) any {
	switch value := value.(type) {
	case int:
		return float64(value)
	case map[string]any:
		for key, field := range value {
			value[key] = asFetched(provider, field)
		}
	case []any:
		numbers, series := []float64{}, []Series{}
		for i, item := range value {
			if provider == "cloudWatch" {
				values := asFetched("prometheus", item).([]float64)
				series = append(series, Series{ID: fmt.Sprint("m", i), Values: values, Timestamps: make([]time.Time, len(values))})
				continue
			}
			value[i] = asFetched(provider, item)
			number, _ := value[i].(float64)
			numbers = append(numbers, number)
		}
		switch provider {
		case "prometheus", "datadog":
			return numbers
		case "cloudWatch":
			return series
		}
	}
	return value
}
