package main

import (
	"strings"
	"testing"
)

func TestInstallPassesOnOnlyFlagsThatTheControllerTakes(t *testing.T) {
	for flags, want := range map[string]struct {
		code int
		text string
	}{
		"--skipper-service kube-system/skipper --no-leader-elect": {0, "- kube-system/skipper\n"},
		"--skipper-service=a=ns/one --skipper-service=b=ns/two":   {0, "- --skipper-service=b=ns/two\n"},
		"--skiper-service=kube-system/skipper":                    {1, "--skiper-service"},
		"--skipper-service=skipper":                               {1, "use the form NAMESPACE/NAME"},
		"--interval=soon":                                         {1, "soon"},
		"--interval=1m now":                                       {1, "now"},
		"version":                                                 {1, "version"},
	} {
		stdout, stderr, code := execute(t, "", strings.Fields("install --dry-run --image=ballast:v1 -- "+flags)...)
		if code != want.code || !strings.Contains(stdout+stderr, want.text) || code != 0 && stdout != "" {
			t.Errorf("%s: exit %d with %q; want %d and %q", flags, code, stderr, want.code, want.text)
		}
	}
}

func TestInstallRefusesADashboardThatCannotWork(t *testing.T) {
	const provider = " --dashboard-oidc-issuer=https://login.example.org --dashboard-oidc-client-id=ballast"
	for flags, want := range map[string]string{
		"--dashboard-url=https://ballast.example.org":                        "needs all three",
		"--dashboard-tls-secret=tls":                                         "needs all three",
		"--dashboard-url=http://ballast.example.org" + provider:              "must begin with https://",
		"--dashboard-url=https://192.0.2.1" + provider:                       "needs a host name",
		"--crds-only --dashboard-url=https://ballast.example.org" + provider: "installs no dashboard",
	} {
		if stdout, stderr, code := execute(t, "", strings.Fields("install --dry-run "+flags)...); code != 1 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d with %q; want %q", flags, code, stderr, want)
		}
	}
}
