package analysis

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// gap is a set of ways in which a result is not data.
type gap int

const (
	empty gap = 1 << iota
	notANumber
	infinite
	// noValues is of a Series, and null of a row of NRQL.
	noValues
	null
)

func (g gap) String() string {
	switch {
	case g&empty != 0:
		return "the result is empty"
	case g&noValues != 0:
		return "a series has no values"
	case g&null != 0:
		return "a value is null"
	case g&notANumber != 0:
		return "a value is NaN"
	}
	return "a value is infinite"
}

func gapsIn(result any) (found gap) {
	size := 1
	switch result := result.(type) {
	case nil:
		size = 0
	case float64:
		return gapOf(result)
	case string:
		size = len(result)
		if number, err := strconv.ParseFloat(result, 64); err == nil {
			found = gapOf(number)
		}
	case []float64:
		size = len(result)
		for _, number := range result {
			found |= gapOf(number)
		}
	case []Series:
		size, found = len(result), noValues
		for _, series := range result {
			if len(series.Values) > 0 {
				found = found&^noValues | gapsIn(series.Values)
			}
		}
	case []any:
		size = len(result)
	case map[string]any:
		size = len(result)
	}
	if size == 0 {
		return empty
	}
	return found
}

func gapOf(number float64) gap {
	switch {
	case math.IsNaN(number):
		return notANumber
	case math.IsInf(number, 0):
		return infinite
	}
	return 0
}

// hasNull reports whether there is a null anywhere in what JSON has decoded to.
func hasNull(value any) bool {
	switch value := value.(type) {
	case []any:
		return slices.ContainsFunc(value, hasNull)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasNull)
	}
	return value == nil
}

// onlyNulls reports whether rows of NRQL hold nothing else, beside the times and names that say what they are about.
func onlyNulls(value any) bool {
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !onlyNulls(item) })
	case map[string]any:
		for name, field := range value {
			if _, isText := field.(string); !isText && name != "facet" && name != "beginTimeSeconds" && name != "endTimeSeconds" && !onlyNulls(field) {
				return false
			}
		}
		return true
	}
	return value == nil
}
