// Package dashboard serves live pages about the Rollouts of one or more clusters.
//
// Everything shown comes from watching Rollouts. The server renders whole pages, and sends a page again as a
// server-sent event when it has changed.
package dashboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/signin"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Cluster is one source of Rollouts, and the way to act on them.
type Cluster struct {
	Name string
	// Namespace, if set, is the only one that Rollouts has and that commands reach.
	Namespace string
	Rollouts  Rollouts
	// As returns the account of the person with an ID token, or with "" that of the kubeconfig's user.
	As func(idToken string) (Account, error)
}

// Account is one user's access to a cluster.
type Account interface {
	Allowed(context.Context, authorizationv1.ResourceAttributes) (bool, error)
	// Commands are recorded with a reason, which may be empty, and act only on a Rollout that meets the condition.
	Commands(reason string, condition func(*v1alpha1.Rollout) error) Commands
}

// Rollouts is the part of client.Rollouts that the pages need. A watch ends with its context.
type Rollouts interface {
	List(context.Context, metav1.ListOptions) (*v1alpha1.RolloutList, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Commands is the part of command.Cluster that the pages offer.
type Commands interface {
	Promote(ctx context.Context, namespace, name string) (string, error)
	PromoteFull(ctx context.Context, namespace, name string) (string, error)
	Abort(ctx context.Context, namespace, name string) (string, error)
	Rollback(ctx context.Context, namespace, name, revision string) (string, error)
	Retry(ctx context.Context, namespace, name string) (string, error)
	SetWeight(ctx context.Context, namespace, name, revision string, percent float64) (string, error)
	Resume(ctx context.Context, namespace, name string) (string, error)
	PassFreeze(ctx context.Context, namespace, name string) (string, error)
	HandBack(ctx context.Context, namespace, name string) (string, error)
	AwaitEdit(ctx context.Context, namespace, name string) error
}

// Options says what a Dashboard shows.
type Options struct {
	Clusters []Cluster
	// ReadOnly turns the commands off.
	ReadOnly bool
	// Token begins the path of every page, and must be fit for that. By default it is random.
	Token string
	// SignIn takes the place of Token. Each person then sees and does what RBAC allows them.
	SignIn *signin.Gate
	// Explain adds the remedy to an error of a cluster.
	Explain func(error) error

	// recheck replaces recheckAfter.
	recheck time.Duration
}

// Dashboard serves the pages on one listener.
type Dashboard struct {
	options            Options
	listener           net.Listener
	loopback, readOnly bool
	// root is the path of the first page.
	root    string
	store   *store
	viewers sync.Map // ID token to *viewer
}

// New returns a Dashboard for a listener. It has no TLS to hide a token, so without SignIn it takes commands only on loopback.
func New(listener net.Listener, options Options) *Dashboard {
	address, ok := listener.Addr().(*net.TCPAddr)
	options.Token, options.recheck = cmp.Or(options.Token, rand.Text()), cmp.Or(options.recheck, recheckAfter)
	d := &Dashboard{options: options, listener: listener, loopback: ok && address.IP.IsLoopback(), store: newStore(options.Clusters)}
	if options.SignIn != nil {
		d.root, d.readOnly = options.SignIn.Root(), options.ReadOnly
	} else {
		// A cookie would not do for the token: browsers send it to every port of a host, and so to other users' servers.
		d.root, d.readOnly = "/"+options.Token+"/", options.ReadOnly || !d.loopback
	}
	return d
}

// URL is the address of the first page. Without SignIn, whoever has it may use the dashboard.
func (d *Dashboard) URL() string {
	if d.options.SignIn != nil {
		return d.options.SignIn.URL()
	}
	return "http://" + d.listener.Addr().String() + d.root
}

// ReadOnly reports whether commands are refused.
func (d *Dashboard) ReadOnly() bool { return d.readOnly }

// Serve follows the clusters and answers requests until ctx ends. It closes the listener.
func (d *Dashboard) Serve(ctx context.Context) error {
	var followers sync.WaitGroup
	defer followers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, cluster := range d.store.clusters {
		followers.Go(func() { d.store.follow(ctx, cluster, d.options.Explain) })
	}

	server := &http.Server{Handler: d.protect(d.routes()), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(d.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (d *Dashboard) routes() http.Handler {
	const rolloutPath = "rollouts/{cluster}/{namespace}/{name}"
	mux, get := http.NewServeMux(), "GET "+d.root
	mux.Handle(get+"static/{file}", http.StripPrefix(d.root, http.FileServerFS(files)))
	for path, build := range map[string]func(*viewer, *http.Request) page{
		"{$}": d.fleetPage, "switches": d.switchesPage, rolloutPath: d.rolloutPage, "{rest...}": unknownPage,
	} {
		mux.Handle(get+path, d.servePage(build))
		mux.Handle(get+"live/"+path, d.serveUpdates(build))
	}
	// An address that has been cut short leads to the Rollouts that begin so.
	for _, path := range []string{"rollouts", "rollouts/{$}", "rollouts/{cluster}", "rollouts/{cluster}/{$}", "rollouts/{cluster}/{namespace}", "rollouts/{cluster}/{namespace}/{$}"} {
		mux.HandleFunc(get+path, func(w http.ResponseWriter, request *http.Request) {
			k := target(request)
			http.Redirect(w, request, d.root+"?q="+url.QueryEscape(strings.TrimRight(k.cluster+"/"+k.namespace, "/")+"/"), http.StatusSeeOther)
		})
	}
	mux.HandleFunc("POST "+d.root+rolloutPath, d.serveCommand)
	return mux
}

func (d *Dashboard) fleetPage(v *viewer, request *http.Request) page {
	rollouts, links := v.visible()
	p := newFleetPage(rollouts, links, request.URL.Query())
	p.Restricted = v.restricted
	return page{"fleet", "Rollouts", http.StatusOK, p}
}

func (d *Dashboard) switchesPage(v *viewer, request *http.Request) page {
	rollouts, links := v.visible()
	return page{"feed-page", "Traffic switches", http.StatusOK, newSwitchesPage(rollouts, links, request.URL.Query())}
}

func (d *Dashboard) rolloutPage(v *viewer, request *http.Request) page {
	k := target(request)
	r, l := v.get(k)
	switch {
	case r == nil && l.Live():
		return page{"missing", k.name, http.StatusNotFound, missingPage{k.namespace, k.name, l}}
	case r == nil:
		return page{"missing", k.name, http.StatusServiceUnavailable, missingPage{k.namespace, k.name, l}}
	}
	p := newRolloutPage(r, l, time.Now().Truncate(heartbeat))
	p.relate(v.beside(r))
	if !d.readOnly && l.Live() {
		p.offers = offersFor(r, v.lacks(r))
	}
	return page{"rollout", k.name, http.StatusOK, p}
}

func unknownPage(*viewer, *http.Request) page {
	return page{"unknown", "No such page", http.StatusNotFound, nil}
}

func target(request *http.Request) key {
	return key{request.PathValue("cluster"), request.PathValue("namespace"), request.PathValue("name")}
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

// protect keeps other users of the machine, and other sites that are open in the same browser, from using the user's credentials.
func (d *Dashboard) protect(next http.Handler) http.Handler {
	admit := d.requireToken
	if d.options.SignIn != nil {
		admit = d.options.SignIn.Protect
	}
	next = http.NewCrossOriginProtection().Handler(admit(next))
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, request)
	})
}

func (d *Dashboard) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// A site that points its own name at 127.0.0.1 is same-origin with the dashboard; only Host gives it away.
		if d.loopback && !signin.IsLoopback(request.Host) {
			http.Error(w, "this dashboard answers only to localhost and loopback addresses", http.StatusForbidden)
			return
		}
		token, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
		if subtle.ConstantTimeCompare([]byte(token), []byte(d.options.Token)) != 1 {
			http.Error(w, "this address lacks the dashboard's token: open the one that `ballast dashboard` printed when it started", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, request)
	})
}
