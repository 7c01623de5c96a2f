package analysis

import (
	"math"
	"strconv"
)

// gap is a set of ways in which a result is not data.
type gap int

const (
	empty gap = 1 << iota
	notANumber
	infinite
)

func (g gap) String() string {
	switch {
	case g&empty != 0:
		return "the result is empty"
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
