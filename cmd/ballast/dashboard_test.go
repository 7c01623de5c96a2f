package main

import (
	"strings"
	"testing"
)

func TestAWeakDashboardTokenIsRefused(t *testing.T) {
	for _, token := range []string{"short", strings.Repeat("a", 20) + "/{x}"} {
		t.Setenv(tokenVariable, token)
		if _, stderr, code := execute(t, "", "dashboard"); code != 1 || !strings.Contains(stderr, tokenVariable+" must have 20 or more") || strings.Contains(stderr, token) {
			t.Errorf("%s: exit code %d, %s", token, code, stderr)
		}
	}
}
