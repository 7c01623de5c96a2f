package k8s

import (
	"errors"
	"fmt"
)

var (
	// ErrStale means that a write was decided on an outdated object. Deciding again is the remedy.
	ErrStale = errors.New("the object has changed")
	// ErrRead marks a read that failed for a reason that may pass.
	ErrRead = errors.New("cannot read")
)

// NotOwnedError says that a child's name is taken.
type NotOwnedError struct {
	Kind *Kind
	Name string
}

func (e *NotOwnedError) Error() string {
	return fmt.Sprintf("the %s %s exists and belongs to something else: delete it, or give the Rollout another name", e.Kind.Name, e.Name)
}
