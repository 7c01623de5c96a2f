package main

import (
	"strings"
	"testing"
)

func TestInstallPassesOnOnlyFlagsThatTheControllerHas(t *testing.T) {
	for flags, want := range map[string]struct {
		code int
		text string
	}{
		"--skipper-service kube-system/skipper --no-leader-elect": {0, "- kube-system/skipper\n"},
		"--skipper-service=a=ns/one --skipper-service=b=ns/two":   {0, "- --skipper-service=b=ns/two\n"},
		"--skiper-service=kube-system/skipper":                    {1, "--skiper-service"},
		"--interval=1m now":                                       {1, "now"},
		"version":                                                 {1, "version"},
	} {
		stdout, stderr, code := execute(t, "", strings.Fields("install --dry-run --image=ballast:v1 -- "+flags)...)
		if code != want.code || !strings.Contains(stdout+stderr, want.text) || code != 0 && stdout != "" {
			t.Errorf("%s: exit %d with %q; want %d and %q", flags, code, stderr, want.code, want.text)
		}
	}
}
