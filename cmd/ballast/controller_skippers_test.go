package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestSkipperFlagsMayNameAClass(t *testing.T) {
	for _, c := range []struct{ service, url, want string }{
		{service: "kube-system/skipper", want: "[{  kube-system/skipper}]"},
		{service: "internal=kube-system/skipper", url: "public=http://a:9911", want: "[{internal  kube-system/skipper} {public http://a:9911 /}]"},
		{url: "http://a:9911/?b=c", want: "[{ http://a:9911/?b=c /}]"},
		{service: "internal=skipper", want: "CLASS=NAMESPACE/NAME"},
		{service: "=kube-system/skipper", want: "CLASS=NAMESPACE/NAME"},
		{url: "public=", want: "CLASS=http://HOST:9911"},
	} {
		flags := controllerFlags{skipperServices: []string{c.service}, skipperURLs: strings.Fields(c.url)}
		err := flags.readSkippers()
		got := fmt.Sprint(flags.Skippers)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
