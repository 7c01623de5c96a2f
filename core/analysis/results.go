package analysis

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// Each is several results, of which each must meet the conditions.
type Each []any

// Series is one of CloudWatch's results. Conditions know its fields by AWS's names.
type Series struct {
	ID         string `expr:"Id"`
	Label      string
	StatusCode string
	Timestamps []time.Time
	Values     []float64
	Messages   []SeriesMessage
}

// SeriesMessage is what CloudWatch says about its data.
type SeriesMessage struct{ Code, Value string }

// show writes numbers itself, because JSON has no NaN.
func show(result any) string {
	switch result := result.(type) {
	case string:
		return result
	case float64:
		return strconv.FormatFloat(result, 'g', -1, 64)
	case []float64:
		return showEach(result)
	case []Series:
		return showEach(result)
	case Series:
		return showEach(result.Values)
	}
	text, _ := json.Marshal(result) // it came from JSON
	return string(text)
}

func showEach[T any](values []T) string {
	shown := make([]string, len(values))
	for i, value := range values {
		shown[i] = show(value)
	}
	return "[" + strings.Join(shown, ",") + "]"
}
