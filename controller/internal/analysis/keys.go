package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/controller/internal/text"
	rules "github.com/ballast-rollouts/ballast/core/analysis"
)

// Shared is what the operator lets the analyses of every namespace use. Their authors never see it, and never say where it is sent.
type Shared struct {
	// Secrets stand in for those of their names that a run's namespace lacks.
	Secrets []types.NamespacedName
	// AWSEnvironment, if set, reads the variables that give the controller its AWS identity.
	AWSEnvironment func(name string) string
	// AWSRoles are those that may be assumed with shared keys.
	AWSRoles []string
}

// account is a vendor's keys and settings.
type account struct {
	// source names it in errors.
	source string
	shared bool
	// get returns "" for a setting that is missing.
	get func(key string) string
}

// accountIn reads a Secret of the run's namespace or, failing that, a shared one of that name.
func (q *query) accountIn(ctx context.Context, name string, mayBeShared bool) (found account, err error) {
	err = q.pace.await(ctx, func(ctx context.Context) error {
		found.source = fmt.Sprintf("Secret %q", name)
		secret, err := q.secretsIn(q.namespace).Get(ctx, name, metav1.GetOptions{})
		if i := slices.IndexFunc(q.shared.Secrets, func(s types.NamespacedName) bool { return s.Name == name }); i >= 0 && mayBeShared && apierrors.IsNotFound(err) {
			found.source, found.shared = "the shared "+found.source, true
			if secret, err = q.secretsIn(q.shared.Secrets[i].Namespace).Get(ctx, name, metav1.GetOptions{}); err != nil {
				return fmt.Errorf("cannot read %s: %s", found.source, err.Error())
			}
		}
		if apierrors.IsNotFound(err) {
			return noSecretError{name, q.namespace}
		} else if err != nil {
			return err
		}
		found.get = func(key string) string { return text.Setting(secret.Data, key) }
		return nil
	})
	return found, err
}

type noSecretError struct{ name, namespace string }

func (e noSecretError) Error() string {
	return fmt.Sprintf("there is no Secret %q with the provider's keys: create it in the namespace %s", e.name, e.namespace)
}

// key returns a setting that must be there, and must never be shown.
func (q *query) key(from account, name string) (string, error) {
	switch value := from.get(name); {
	case value == "":
		return "", fmt.Errorf("%s has no %s: add it", from.source, name)
	case len(value) > rules.MaxSecretBytes:
		return "", fmt.Errorf("%s of %s is longer than the limit of %d bytes", name, from.source, rules.MaxSecretBytes)
	default:
		q.secrets = append(q.secrets, value)
		return value, nil
	}
}

// address returns a setting that is a URL, without a final slash.
func (a account) address(key, unset string) (string, error) {
	if address := a.get(key); address != "" {
		return strings.TrimSuffix(address, "/"), checkURL(key+" of "+a.source, address)
	}
	return unset, nil
}
