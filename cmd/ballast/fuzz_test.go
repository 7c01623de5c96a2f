package main

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/manifest"
)

var oddValues = []string{`null`, `0`, `-1`, `0.001`, `1e30`, `2147483647`, `""`, `"-5%"`, `"1e-999999999"`, `"\u001b[2J"`, `true`, `[]`, `[null]`, `[{}]`, `{}`}

// Random bytes seldom get past YAML, so this swaps one value of a sound file for another.
// Half of the inputs go to convert, which lints what it makes, and half to plan, which lints what it reads.
func FuzzFileVerbsSurviveAnyValue(f *testing.F) {
	verbs := []string{"convert", "plan"}
	samples := map[string][][]*manifest.Document{"convert": readAll(f, "testdata/convert/*.yaml"), "plan": readAll(f, "../../docs/examples/*.yaml")}
	for v, verb := range verbs {
		for i := range samples[verb] {
			f.Add(uint8(v), uint8(i), uint16(7*i+20), uint8(i), oddValues[i%len(oddValues)])
		}
	}
	f.Fuzz(func(t *testing.T, v, sample uint8, place uint16, odd uint8, text string) {
		var value any
		if json.Unmarshal([]byte(text), &value) != nil {
			_ = json.Unmarshal([]byte(pick(oddValues, odd)), &value)
		}
		verb := pick(verbs, v)
		var objects []any
		for _, document := range pick(samples[verb], sample) {
			objects = append(objects, document.DeepCopy().Object)
		}
		pick(setters(objects), place)(value)
		input, _ := json.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": objects})

		stdout, stderr, code := execute(t, string(input), verb, "-f", "-")
		if code > 1 || (code == 1) != strings.Contains("\n"+stderr, "\nerror: ") || strings.Contains(stdout+stderr, "\x1b") {
			t.Errorf("%s: exit %d with %q for %s", verb, code, stderr, input)
		}
	})
}

func pick[T any, N uint8 | uint16](from []T, n N) T { return from[int(n)%len(from)] }

func readAll(t testing.TB, pattern string) (samples [][]*manifest.Document) {
	files, _ := filepath.Glob(pattern)
	if len(files) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, file := range files {
		documents, err := (&globals{}).read(file)
		if err != nil {
			t.Fatal(err)
		}
		samples = append(samples, documents)
	}
	return samples
}

// setters returns a function for each place in a JSON value.
func setters(value any) (found []func(any)) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(append(found, func(other any) { value[key] = other }), setters(value[key])...)
		}
	case []any:
		for i := range value {
			found = append(append(found, func(other any) { value[i] = other }), setters(value[i])...)
		}
	}
	return found
}
