package main

import (
	"cmp"
	"strings"
	"testing"
)

func TestTheKindMayStandBeforeAName(t *testing.T) {
	// An empty value means that the line stays, since the word is a name or a flag's value there.
	for typed, want := range map[string]string{
		"get rollout shop -w":                 "get shop -w",
		"-n ro get ro -n rollout shop":        "-n ro get -n rollout shop",
		"retry rollouts.ballast.dev shop":     "retry shop",
		"promote --full Rollout shop":         "promote --full shop",
		"list rollouts -A":                    "list -A",
		"get rollouts -A":                     "list -A",
		"get rollout rollout":                 "get rollout",
		"traffic rollout shop":                "traffic shop",
		"traffic rollout shop v2 20":          "traffic shop v2 20",
		"set image rollout shop app=shop:v2":  "set image shop app=shop:v2",
		"history rollout shop --diff 3":       "history shop --diff 3",
		"get rollout":                         "",
		"abort rollout --reason rollout":      "",
		"abort shop --reason rollout":         "",
		"traffic rollout v2 20":               "",
		"traffic shop ro 20":                  "",
		"set image rollout app=shop:v2 a=b:1": "",
		"history rollout --diff 3":            "",
	} {
		if got := strings.Join(withoutKindWord(newApplication("ballast", &globals{}), strings.Fields(typed)), " "); got != cmp.Or(want, typed) {
			t.Errorf("%q became %q", typed, got)
		}
	}
}
