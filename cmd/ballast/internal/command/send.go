package command

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	// DefaultTimeout outlasts the 15 s in which another replica of the controller takes over.
	DefaultTimeout  = 20 * time.Second
	withdrawTimeout = 5 * time.Second
)

// expiry is when a command lapses whose sender has died before it could withdraw it. now is zero if the API server has not told it.
func expiry(verb v1alpha1.Verb, now time.Time, timeout time.Duration) *metav1.Time {
	margin := time.Minute // for the controller's clock
	switch {
	case now.IsZero(), verb == v1alpha1.VerbAbort: // without its abort, a release would go on when the controller returns
		return nil
	case verb == v1alpha1.VerbRollback: // a clock that is merely off must not close the way back
		margin = time.Hour
	}
	return &metav1.Time{Time: now.Add(patience + timeout + margin)}
}

// Because returns a Cluster whose commands are recorded with a reason.
func (c *Cluster) Because(reason string) *Cluster {
	because := *c
	because.reason = reason
	return &because
}

// Within returns a Cluster that withdraws a command if the controller has not taken it up in some time.
func (c *Cluster) Within(timeout time.Duration) *Cluster {
	within := *c
	within.timeout = timeout
	return &within
}

// newCommand asks the API server who the user is, and what time it is. An abort must not fail for want of a name, so an error leaves both out.
func (c *Cluster) newCommand(ctx context.Context, verb v1alpha1.Verb) (command v1alpha1.Command, now time.Time, err error) {
	if length := utf8.RuneCountInString(c.reason); length > v1alpha1.MaxReasonLength {
		return command, now, fmt.Errorf("nothing was done: the reason has %d characters; shorten it to %d", length, v1alpha1.MaxReasonLength)
	}
	command = v1alpha1.Command{ID: rand.Text()[:12], Verb: verb, Reason: c.reason}
	if review, err := c.reviews("").Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{}); err == nil {
		command.User, now = fmt.Sprintf("%.*s", v1alpha1.MaxReasonLength, review.Status.UserInfo.Username), review.CreationTimestamp.Time
	}
	return command, now, nil
}

// errDone is for a command that has nothing left to do.
type errDone string

func (e errDone) Error() string { return string(e) }

// send gives a command to the controller, and returns the Rollout once that has acted. aim completes the command for the Rollout
// as it is, or says why it is not to be sent. A command that fails has not been carried out and will not be, unless the error says so.
func (c *Cluster) send(ctx context.Context, namespace, name string, verb v1alpha1.Verb, aim func(*v1alpha1.Rollout, *v1alpha1.Command) error) (*v1alpha1.Rollout, error) {
	command, now, err := c.newCommand(ctx, verb)
	if err != nil {
		return nil, err
	}
	timeout := cmp.Or(c.timeout, DefaultTimeout)
	command.Expires = expiry(verb, now, timeout)
	var lostReply error
	_, err = c.actOnRelease(ctx, namespace, name, func(r *v1alpha1.Rollout) (string, error) {
		// The way back takes the place of a command that the controller has not taken up.
		if other := r.Status.Command; other != nil && (!verb.GoesBack() || other.Time != nil) {
			return "", busy(r)
		}
		if err := aim(r, &command); err != nil {
			return "", err
		}
		stored, err := c.patchStatus(ctx, r, edit{"add", "/status/command", command})
		if _, answered := errors.AsType[*apierrors.StatusError](err); err != nil && (!answered || apierrors.IsTimeout(err)) {
			lostReply = err
			return "", nil
		}
		if err == nil && stored.Status.Command == nil {
			err = errors.New("nothing was done: this cluster has an older Ballast; run ballast install, or use that version's program")
		}
		return "", err
	})
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r, err := c.await(waiting, namespace, name, command)
	if errors.Is(err, errGone) && lostReply != nil {
		return nil, lostReply
	}
	return r, err
}

// busy is a conflict, so the action is tried again.
func busy(r *v1alpha1.Rollout) error {
	other := r.Status.Command
	return &apierrors.StatusError{ErrStatus: metav1.Status{Reason: metav1.StatusReasonConflict, Message: fmt.Sprintf(
		"nothing was done: the command %s (%s) still waits for the controller of rollout %s; check that it is running", other.Verb, other.Origin(), r.Name)}}
}

var errGone = errors.New("an abort or a rollback has taken the command's place, or the controller is an older one")

// answerTo returns the Rollout if the controller has acted on a command, an error if it never will, and neither while that is open.
func answerTo(command v1alpha1.Command, r *v1alpha1.Rollout) (*v1alpha1.Rollout, error) {
	i := slices.IndexFunc(r.Status.Commands, func(logged v1alpha1.Command) bool { return logged.ID == command.ID })
	switch {
	case i >= 0 && r.Status.Commands[i].Refusal != "":
		return nil, fmt.Errorf("nothing was done to rollout %s: %s", r.Name, r.Status.Commands[i].Refusal)
	case i >= 0:
		return r, nil
	case r.Status.Command == nil || r.Status.Command.ID != command.ID:
		return nil, fmt.Errorf("nothing was done to rollout %s: %w", r.Name, errGone)
	}
	return nil, nil
}

func (c *Cluster) await(ctx context.Context, namespace, name string, command v1alpha1.Command) (acted *v1alpha1.Rollout, err error) {
	late := wait.PollUntilContextCancel(ctx, 50*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		// Any other failure to read says nothing about the command.
		if r, unread := c.Get(ctx, namespace, name); unread == nil {
			acted, err = answerTo(command, r)
		} else if apierrors.IsNotFound(unread) {
			err = unread
		}
		return acted != nil || err != nil, nil
	})
	if late == nil {
		return acted, err
	}
	withdrawing, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
	defer cancel()
	return c.withdraw(withdrawing, namespace, name, command)
}

// withdraw takes a command back, unless the controller has got to it first.
func (c *Cluster) withdraw(ctx context.Context, namespace, name string, command v1alpha1.Command) (acted *v1alpha1.Rollout, outcome error) {
	err := retry.RetryOnConflict(conflictRetries, func() error {
		r, err := c.Get(ctx, namespace, name)
		if err != nil {
			return err
		}
		if acted, outcome = answerTo(command, r); acted != nil || outcome != nil {
			return nil
		}
		if r.Status.Command.Time != nil {
			outcome = fmt.Errorf("the controller has taken up the command %s for rollout %s, but has not acted yet; it will when it runs again", command.Verb, name)
			return nil
		}
		outcome = fmt.Errorf("nothing was done: the controller has not acted on rollout %s, so the command %s is withdrawn; check that it is running", name, command.Verb)
		_, err = c.patchStatus(ctx, r, edit{Op: "remove", Path: "/status/command"})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("the command %s may still be carried out, as it could not be withdrawn; look at status.command of rollout %s: %w", command.Verb, name, err)
	}
	return acted, outcome
}
