package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

const (
	// commandTimeout leaves a command its own wait for the controller, and time for the requests before and after that.
	commandTimeout = command.DefaultTimeout + 20*time.Second
	// answerTimeout is how long a page waits. A command that is cut short takes some more seconds to withdraw itself.
	answerTimeout = commandTimeout + 15*time.Second
	maxFormBytes  = 4 << 10
)

// serveCommand answers with plain text: what was done, or why not. With preview in the form, it says what would be done.
func (d *Dashboard) serveCommand(w http.ResponseWriter, request *http.Request) {
	if d.readOnly {
		http.Error(w, "this dashboard is read-only; use the ballast command line", http.StatusForbidden)
		return
	}
	request.Body = http.MaxBytesReader(w, request.Body, maxFormBytes)
	if err := request.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// A command can take two writes, and closing the tab must not stop it between them.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), commandTimeout)
	defer cancel()
	result, err := d.carryOut(ctx, d.viewerOf(request), target(request), request.PostForm)
	switch {
	case errors.Is(err, errBadForm):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, errNoRollout):
		http.Error(w, err.Error(), http.StatusNotFound)
	case apierrors.IsForbidden(err):
		http.Error(w, "you lack the right: "+err.Error(), http.StatusForbidden)
	case err != nil:
		http.Error(w, d.options.Explain(err).Error(), http.StatusConflict)
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, result) // the command stands, whether or not the browser hears of it
	}
}

var (
	errBadForm   = errors.New("nothing was done")
	errNoRollout = errors.New("there is no rollout")
)

// carryOut goes by the API server alone, which knows the person's rights, and may be ahead of this replica's store.
func (d *Dashboard) carryOut(ctx context.Context, v *viewer, k key, form url.Values) (string, error) {
	missing := fmt.Errorf("%w %s/%s in %s", errNoRollout, k.namespace, k.name, k.cluster)
	cluster := d.store.cluster(k.cluster)
	if cluster == nil || cluster.Namespace != "" && cluster.Namespace != k.namespace {
		return "", missing
	}
	o, err := readOrder(k, form)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errBadForm, err)
	}
	if form.Has("preview") {
		r, _ := v.get(k)
		if r == nil {
			return "", missing
		}
		if err := o.check(r); err != nil {
			return "", err
		}
		return o.action.foresee(r, o)
	}
	account, err := v.rights[k.cluster].account()
	if err != nil {
		return "", err
	}
	condition := func(r *v1alpha1.Rollout) error { return o.check(newRollout(k.cluster, r.DeepCopy())) }
	commands := account.Commands(strings.TrimSpace(form.Get("reason")), condition)
	result, err := o.action.run(ctx, commands, o)
	if err == nil && slices.Contains(o.action.needs, patchSpec) { // the others have waited for the controller already
		if err := commands.AwaitEdit(ctx, k.namespace, k.name); err != nil {
			return "", fmt.Errorf("%s, but %w", result, err)
		}
	}
	return result, err
}

// order is an action as a page has sent it.
type order struct {
	key
	action *action
	seen   sight
	// revision is the hash that a rollback returns to, or that gets the weight.
	revision string
	weight   float64
}

func readOrder(k key, form url.Values) (o order, err error) {
	name := form.Get("command")
	i := slices.IndexFunc(actions, func(a *action) bool { return a.Name == name })
	if i < 0 {
		return o, fmt.Errorf("there is no command %q", name)
	}
	o = order{key: k, action: actions[i], revision: cmp.Or(form.Get("to"), form.Get("revision"))}
	if o.seen, err = parseSight(form.Get("seen")); err != nil {
		return o, err
	}
	if o.revision == "" && (o.action == rollback || o.action == setWeight) {
		return o, fmt.Errorf("%s must name the revision", name)
	}
	if o.action == setWeight {
		// Half the world writes 2,5 for 2.5.
		typed := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(form.Get("weight")), "%"))
		if o.weight, err = strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64); err != nil {
			return o, fmt.Errorf("weight %q is not a number; give a percentage from 0 to 100", form.Get("weight"))
		}
	}
	return o, nil
}
