package analysis

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

func TestConditionsJudgeAResult(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	type list = []float64
	type object = map[string]any
	const atLeast, below = `successCondition: "result[0] >= 0.99"`, `failureCondition: "result[0] < 0.9"`
	for _, c := range []struct {
		provider, fields string
		result           any
		want             byte
		message          string
	}{
		{prometheus, ``, list{0}, 'S', ""},
		{prometheus, atLeast, list{0.99}, 'S', ""},
		{prometheus, atLeast, list{0.5}, 'F', "`result[0] >= 0.99` is false"},
		{prometheus, below, list{0.95}, 'S', ""},
		{prometheus, below, list{0.5}, 'F', "is true"},
		{prometheus, atLeast + `, ` + below, list{0.95}, 'I', "neither"},
		{prometheus, `successCondition: "true", ` + below, list{0.5}, 'F', ""},
		{prometheus, `successCondition: "result < 1"`, 0.5, 'S', ""},

		{prometheus, ``, list{}, 'I', "empty"},
		{prometheus, atLeast, list{}, 'I', "empty"},
		{prometheus, atLeast, list{inf}, 'I', "infinite"},
		{prometheus, below, list{nan}, 'I', "NaN"},
		{prometheus, `successCondition: "all(result, # > 1)"`, list{}, 'I', "empty"},
		{prometheus, `successCondition: "len(filter(result, # > 1)) == 0"`, list{}, 'I', "empty"},
		{prometheus, `failureCondition: "result[0] / result[1] > 0.1"`, list{0, 0}, 'I', "NaN"},
		{prometheus, atLeast + `, onNoData: Fail`, list{inf}, 'F', "no data"},
		{prometheus, atLeast + `, onNoData: Pass`, list{}, 'S', "no data"},
		{prometheus, atLeast + `, onNoData: Wait`, list{nan}, 'W', "no data"},
		{prometheus, `successCondition: "all(result, # >= 0.99)", onNoData: Pass`, list{nan, 1}, 'S', "no data"},
		{prometheus, `successCondition: "all(result, # >= 0.99)", onNoData: Pass`, list{nan, 0.5}, 'F', "is false"},
		{prometheus, atLeast + `, onNoData: Pass`, list{0.5, nan}, 'F', "is false"},
		{prometheus, atLeast + `, onNoData: Pass`, list{nan, 0.5}, 'I', "2 series"},
		{prometheus, atLeast + `, onNoData: Wait`, list{nan, 0.5}, 'W', "no data"},
		{prometheus, `successCondition: "result[0] > result[1]", onNoData: Pass`, list{1, nan}, 'S', "no data"},
		{prometheus, `successCondition: "all(result, # >= 0.99)", failureCondition: "any(result, # < 0.9)", onNoData: Pass`, list{nan, 0.95}, 'I', "neither"},

		{prometheus, `successCondition: "len(result) == 0 || result[0] > 1"`, list{}, 'S', "accept that the result is empty"},
		{prometheus, `successCondition: "isNaN(result[0]) || result[0] > 1"`, list{nan}, 'S', "accept that a value is NaN"},
		{prometheus, `failureCondition: "isInf(result[0])"`, list{inf}, 'F', ""},
		{prometheus, `failureCondition: "len(result) > 0 && result[0] > 1"`, list{nan}, 'I', "NaN"},
		{prometheus, `successCondition: "len(result) == 0", onNoData: Fail`, list{}, 'F', "no data"},

		{prometheus, atLeast, list{1, 0.5}, 'I', "2 series"},
		{prometheus, `successCondition: "len(result) > 0 && result[0] > 0"`, list{1, 1}, 'I', "2 series"},
		{prometheus, `successCondition: "result[0] > result[1]"`, list{1, 0.5}, 'S', ""},
		{prometheus, `successCondition: "all(result, # >= 0.99)"`, list{1, 0.5}, 'F', ""},
		{prometheus, `successCondition: "all(result, {# >= 0.99}) && sum(result, # * 2) == 4"`, list{1, 1}, 'S', ""},

		{web, ``, "", 'S', ""},
		{web, `successCondition: "result.ok && asFloat(result.rate) > 0.9 && asInt(result.n) == 3"`, object{"ok": true, "rate": "0.95", "n": 3.0}, 'S', ""},
		{web, `successCondition: "result.state in ['up', 'warm']"`, object{"state": "warm"}, 'S', ""},
		{web, `successCondition: "result == 'OK'"`, "<html>", 'F', ""},
		{web, `successCondition: "default(result, 0) < 1"`, nil, 'S', "empty"},
		{web, `failureCondition: "result.errors > 1"`, object{}, 'I', "empty"},
		{web, `failureCondition: "asFloat(result.errors) > 1"`, object{"errors": "NaN"}, 'I', "NaN"},
		{web, `failureCondition: "result.errors > 1"`, object{"other": 1.0}, 'E', "failureCondition: invalid operation"},
		{web, `failureCondition: "result.bad"`, object{"other": 1.0}, 'E', "not bool"},
		{web, `successCondition: "all(result, # < 5)"`, 1.0, 'E', "no list: flatten([result])"},
		{web, `successCondition: "all(flatten([result]), # < 5)"`, 1.0, 'S', ""},
		{web, `successCondition: "all(flatten([result]), # < 5)"`, []any{1.0, 9.0}, 'F', ""},

		{web, `successCondition: "all(result, all(result, all(result, true)))"`, make([]any, 1000), 'E', "loops more than"},
		{web, `successCondition: "count(result, count(result, # == nil) > 0) > 0"`, make([]any, 1000), 'E', "loops more than"},
		{web, `successCondition: "len(1..asInt(result)) > 0"`, 1e9, 'E', "memory budget"},
		{web, `successCondition: "len(reduce(1..25, [#acc, #acc], result)) > 0"`, "x", 'E', "computes more than"},
		{web, `successCondition: "len(map(1..50, result)) > 0"`, strings.Repeat("x", 100_000), 'E', "computes more than"},
		{web, `successCondition: "let a = [result, result]; let b = {x: a, y: a}; b == b"`, strings.Repeat("x", 1<<20), 'E', "computes more than"},
		{web, `successCondition: "len(concat(result, result, result)) > 0"`, make([]any, 400_000), 'E', "limit of 32 MiB"},
		{web, `successCondition: "median(result, result, result) == 0"`, make(list, 400_000), 'E', "limit of 32 MiB"},
		{web, `successCondition: "len(fromJSON(result)) > 0"`, strings.Repeat(`[{"":`, 100_000), 'E', "limit of 32 MiB"},
		{web, `successCondition: "len(map(1..1000, result)) > 0"`, slices.Repeat([]any{object{}}, 1000), 'E', "limit of 32 MiB"},
		{web, `successCondition: "len(uniq(result)) > 0"`, make([]any, 3000), 'E', "computes more than"},
		{web, `successCondition: "toJSON(fromJSON(result)) != ''"`, strings.Repeat("[", 5000) + strings.Repeat("]", 5000), 'E', "limit of 32 MiB"},
		{web, `successCondition: "'a' matches result"`, strings.Repeat("a{1000}", 11), 'E', "pattern is longer"},
		{web, `successCondition: "'a' not matches result"`, strings.Repeat("a", 10_001), 'E', "pattern is longer"},
		{web, `successCondition: "'aa' matches result && result matches '^a.{3}$' && 'b' not matches result"`, "a{2}", 'S', ""},
		{web, `successCondition: "median(concat(fromJSON(result).a, [3])) == 2"`, `{"a": [1, 2]}`, 'S', ""},
		{web, `successCondition: "let bad = filter(result, [#.state] != ['up']); len(bad) + 1 == 1"`, []any{object{"state": "up"}}, 'S', ""},
		{web, `successCondition: "(result?.a?.b ?? 'x') + upper(result.c) == 'xY' && 1 not in [2] && now().Year() > 0"`, object{"c": "y"}, 'S', ""},
	} {
		got := metric(t, c.provider+`, `+c.fields).Judge(t.Context(), c.result)
		if got.Phase != phases[c.want] || !strings.Contains(got.Message, c.message) {
			t.Errorf("%s on %.60s: %s (%s), want %s with %q", c.fields, got.Value, got.Phase, got.Message, phases[c.want], c.message)
		}
	}
}

func TestRawValueIsShown(t *testing.T) {
	if got := metric(t, prometheus).Judge(t.Context(), []float64{0.5, math.NaN(), math.Inf(1)}).Value; got != "[0.5,NaN,+Inf]" {
		t.Errorf("the value is %s", got)
	}
}

func TestRangeQueryUsesTheGivenTime(t *testing.T) {
	got, err := Period(&v1alpha1.RangeQuery{Start: `now() - duration("5m")`, End: `now()`, Step: "30s"}, start)
	if want := (Range{start.Add(-5 * time.Minute), start, 30 * time.Second}); err != nil || got != want {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestSecretsAreHiddenInAnySpelling(t *testing.T) {
	const secret = `Hunter2 "p/a+s&s"<é>?Tail9`
	inJSON, _ := json.Marshal(secret)
	twice, _ := json.Marshal(string(inJSON))
	texts := []string{
		secret, strings.ToLower(secret), url.QueryEscape(secret), url.PathEscape(secret), url.QueryEscape(url.QueryEscape(secret)),
		(&url.URL{Path: secret}).String(), string(inJSON), string(twice), strconv.QuoteToASCII(secret), html.EscapeString(secret),
		strings.Repeat(".", maxValueBytes-20) + secret,
	}
	for _, text := range texts {
		got := Verdict{Message: "<" + text, Value: text}.Measurement([]string{"Hunt", secret}, start, start)
		if shown := strings.ToLower(got.Message + got.Value); strings.Contains(shown, "er2") || strings.Contains(shown, "tail9") || !strings.Contains(got.Value, Redacted) {
			t.Errorf("%s is shown as %s", text, got.Value)
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			got := Verdict{Value: encoding.EncodeToString([]byte(user + secret))}.Measurement([]string{secret}, start, start)
			if len(got.Value) > len(Redacted)+10 {
				t.Errorf("basic authentication for %s is shown as %s", user, got.Value)
			}
		}
	}
}

func TestLongSecretIsHiddenEvenWhereAServerHasCutIt(t *testing.T) {
	secret := strings.Repeat("s3cr3t/+", MaxSecretBytes/8)
	for _, echo := range []string{secret, secret[:100], url.QueryEscape(secret[:100])} {
		if got := (Verdict{Value: "bad token " + echo}).Measurement([]string{secret}, start, start).Value; got != "bad token "+Redacted {
			t.Errorf("%.100s is shown as %s", echo, got)
		}
	}
}

func TestServersTextIsShortAndPrintable(t *testing.T) {
	got := Verdict{Message: "a\x1b[2J\nb", Value: strings.Repeat("é", 1000)}.Measurement(nil, start, start)
	if want := fmt.Sprint(strings.Repeat("é", 126), "..."); got.Message != "a [2J b" || got.Value != want {
		t.Errorf("got %q and %q", got.Message, got.Value)
	}
}
