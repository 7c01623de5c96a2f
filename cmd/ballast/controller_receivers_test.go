package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestDefaultReceiversAreReadWithoutShowingAnAddress(t *testing.T) {
	for values, want := range map[string]string{
		"slack=ops/chat teams=ops/chat:Aborted,RolledBack": "[{{slack chat []} ops} {{teams chat [Aborted RolledBack]} ops}]",
		"slack=https://hooks.example.org/token":            "use the form",
		"https://hooks.example.org/token":                  "use the form",
		"slack=chat":                                       "use the form",
		"mail=ops/chat":                                    "[slack teams webhook]",
		"slack=ops/chat:aborted":                           `"aborted" is not one of the events`,
		"slack=ops/chat slack=ops/chat:Aborted":            "given twice",
	} {
		flags := controllerFlags{notify: strings.Fields(values)}
		err := flags.readReceivers()
		got := fmt.Sprint(flags.DefaultReceivers)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "token") {
			t.Errorf("%s: got %q, want %q", values, got, want)
		}
	}
}
