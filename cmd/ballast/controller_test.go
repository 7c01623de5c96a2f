package main

import (
	"strings"
	"testing"
	"time"

	"github.com/ballast-rollouts/ballast/controller"
)

func TestASkipperURLIsCheckedWithoutShowingItsPassword(t *testing.T) {
	for address, want := range map[string]string{
		"http://skipper:9911":           "",
		"skipper:9911":                  "use the form http://HOST:9911",
		"http://me:secret@skipper:9911": "leave the credentials out",
	} {
		flags := controllerFlags{burst: 1, skipperURLs: []string{address}, Config: controller.Config{Interval: time.Minute, Workers: 1}}
		flags.BackendWeightsKey, flags.TrialDomain = "weights", "invalid"
		got := ""
		if err := flags.check(); err != nil {
			got = err.Error()
		}
		if (got == "") != (want == "") || !strings.Contains(got, want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
