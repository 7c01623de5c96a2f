package dashboard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
)

const (
	// commandTimeout leaves a command its own wait for the controller, and time for the requests before and after that.
	commandTimeout = command.DefaultTimeout + 20*time.Second
	// answerTimeout is how long a page waits. A command that is cut short takes some more seconds to withdraw itself.
	answerTimeout = commandTimeout + 15*time.Second
	maxFormBytes  = 4 << 10
)

// serveCommand answers with one plain sentence: what was done, or why not.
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
	cluster, key := d.target(request)
	if cluster == nil {
		http.NotFound(w, request)
		return
	}
	r, _ := d.store.get(cluster, key)
	if r == nil {
		http.Error(w, fmt.Sprintf("there is no rollout %s in %s", key, cluster.Name), http.StatusNotFound)
		return
	}

	// A command can take two writes, and closing the tab must not stop it between them.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), commandTimeout)
	defer cancel()
	result, err := carryOut(ctx, cluster.Because(strings.TrimSpace(request.PostForm.Get("reason"))), r, request.PostForm)
	switch {
	case errors.Is(err, errBadForm):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case err != nil:
		http.Error(w, d.explain(err).Error(), http.StatusConflict)
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, result) // the command stands, whether or not the browser hears of it
	}
}

var errBadForm = errors.New("nothing was done")

func carryOut(ctx context.Context, commands Commands, r *rollout, form url.Values) (string, error) {
	switch name := form.Get("command"); name {
	case "promote", "promote-full":
		seen := form.Get("position")
		if seen != r.Status.Position() {
			return "", command.MovedOn(r.Rollout)
		}
		if name == "promote-full" {
			return commands.PromoteFull(ctx, r.Namespace, r.Name, r.Status.CurrentPodHash)
		}
		return commands.Promote(ctx, r.Namespace, r.Name, seen)
	case "abort":
		return commands.Abort(ctx, r.Namespace, r.Name)
	case "rollback":
		if form.Get("to") == "" {
			return "", fmt.Errorf("%w: a rollback must name the revision that it returns to", errBadForm)
		}
		return commands.Rollback(ctx, r.Namespace, r.Name, form.Get("to"))
	case "retry":
		return commands.Retry(ctx, r.Namespace, r.Name)
	case "hand-back":
		return commands.HandBack(ctx, r.Namespace, r.Name)
	case "set-weight":
		percent, err := strconv.ParseFloat(form.Get("weight"), 64)
		if err != nil {
			return "", fmt.Errorf("%w: weight %q is not a number; give a percentage from 0 to 100", errBadForm, form.Get("weight"))
		}
		return commands.SetWeight(ctx, r.Namespace, r.Name, form.Get("revision"), percent)
	default:
		return "", fmt.Errorf("%w: there is no command %q", errBadForm, name)
	}
}
