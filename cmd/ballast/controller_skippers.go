package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/controller"
)

func (f *controllerFlags) readSkippers() error {
	var errs []error
	f.Skippers = nil
	for _, value := range f.skipperServices {
		class, service := cutClass(value)
		namespace, name, _ := strings.Cut(service, "/")
		if value == "" { // as a template leaves it
			continue
		} else if validation.IsDNS1123Label(namespace) != nil || validation.IsDNS1123Label(name) != nil {
			errs = append(errs, fmt.Errorf("--skipper-service %q: use the form NAMESPACE/NAME, or CLASS=NAMESPACE/NAME", value))
		}
		f.Skippers = append(f.Skippers, controller.SkipperSource{Class: class, Service: types.NamespacedName{Namespace: namespace, Name: name}})
	}
	for _, value := range f.skipperURLs {
		class, address := cutClass(value)
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || !strings.HasPrefix(parsed.Scheme, "http") {
			errs = append(errs, fmt.Errorf("--skipper-url %q: use the form http://HOST:9911, or CLASS=http://HOST:9911", value))
		} else if parsed.User != nil {
			errs = append(errs, fmt.Errorf("--skipper-url %q: leave the credentials out: a Rollout's status shows this address", parsed.Redacted()))
		}
		f.Skippers = append(f.Skippers, controller.SkipperSource{Class: class, URL: address})
	}
	return errors.Join(errs...)
}

// cutClass takes no = within a URL for the end of a class.
func cutClass(value string) (class, rest string) {
	if class, rest, found := strings.Cut(value, "="); found && class != "" && !strings.Contains(class, ":") {
		return class, rest
	}
	return "", value
}
