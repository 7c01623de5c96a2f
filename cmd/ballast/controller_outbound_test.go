package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kingpin/v2"
)

func TestOutboundFlagsAreChecked(t *testing.T) {
	for args, want := range map[string]string{
		"--proxy-url=http://me:pw@proxy:3128 --proxy-domain=a.test --analysis-secret=ops/aws --analysis-aws-role=r": "",
		"--proxy-url=http://proxy":                                "go together",
		"--proxy-domain=a.test":                                   "go together",
		"--proxy-url=me:hunter2@proxy --proxy-domain=a.test":      "use the form http://HOST:PORT",
		"--proxy-url=http://proxy --proxy-domain=*.a.test":        "use a name",
		"--proxy-url=http://proxy --proxy-domain=1":               "use a name",
		"--analysis-secret=datadog":                               "NAMESPACE/NAME",
		"--analysis-secret=a/datadog --analysis-secret=b/datadog": "another Secret has this one",
		"--analysis-aws-role=r":                                   "needs keys",
	} {
		f, app := &controllerFlags{}, kingpin.New("ballast", "")
		f.registerOutbound(app.Command("controller", ""))
		if _, err := app.Parse(strings.Fields("controller " + args)); err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, err := range []error{f.readProxy(), f.readShared()} {
			if err != nil {
				got += err.Error()
			}
		}
		if !strings.Contains(got, want) || (got == "") != (want == "") || strings.Contains(got, "hunter2") || f.SharedWithAnalyses.AWSEnvironment != nil {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
}
