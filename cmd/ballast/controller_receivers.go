package main

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/controller"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const receiverForm = "TYPE=NAMESPACE/SECRET[:EVENT,...]"

// readReceivers quotes no value that it cannot read, since that may be the address itself.
func (f *controllerFlags) readReceivers() error {
	f.DefaultReceivers = nil
	for _, value := range f.notify {
		kind, rest, _ := strings.Cut(value, "=")
		secret, events, hasEvents := strings.Cut(rest, ":")
		namespace, name, _ := strings.Cut(secret, "/")
		r := controller.Receiver{Namespace: namespace, Receiver: v1alpha1.Receiver{Type: v1alpha1.ReceiverType(kind), SecretName: name}}
		if !slices.Contains(v1alpha1.ReceiverTypes, r.Type) || validation.IsDNS1123Label(namespace) != nil || validation.IsDNS1123Subdomain(name) != nil {
			return fmt.Errorf("--notify: use the form %s, with one of the types %v and a Secret that has the address under its key url", receiverForm, v1alpha1.ReceiverTypes)
		}
		if slices.ContainsFunc(f.DefaultReceivers, func(other controller.Receiver) bool {
			return other.Type == r.Type && other.Namespace == namespace && other.SecretName == name
		}) {
			return fmt.Errorf("--notify %s=%s is given twice: list its events in one flag", kind, secret)
		}
		if hasEvents {
			for event := range strings.SplitSeq(events, ",") {
				if !slices.Contains(v1alpha1.ReleaseEvents, v1alpha1.ReleaseEvent(event)) {
					return fmt.Errorf("--notify %s=%s: %q is not one of the events %v", kind, secret, event, v1alpha1.ReleaseEvents)
				}
				r.Events = append(r.Events, v1alpha1.ReleaseEvent(event))
			}
		}
		f.DefaultReceivers = append(f.DefaultReceivers, r)
	}
	return nil
}
