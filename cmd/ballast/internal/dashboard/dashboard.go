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
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Cluster is one source of Rollouts, and the way to act on them.
type Cluster struct {
	Name     string
	Rollouts Rollouts
	// Because returns commands that are recorded with a reason, which may be empty.
	Because func(reason string) Commands
}

// Rollouts is the part of client.Rollouts that the pages need. A watch ends with its context.
type Rollouts interface {
	List(context.Context, metav1.ListOptions) (*v1alpha1.RolloutList, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Commands is the part of command.Cluster that the pages offer.
type Commands interface {
	Promote(ctx context.Context, namespace, name, seen string) (string, error)
	PromoteFull(ctx context.Context, namespace, name, meant string) (string, error)
	Abort(ctx context.Context, namespace, name string) (string, error)
	Rollback(ctx context.Context, namespace, name, revision string) (string, error)
	Retry(ctx context.Context, namespace, name string) (string, error)
	SetWeight(ctx context.Context, namespace, name, revision string, percent float64) (string, error)
	HandBack(ctx context.Context, namespace, name string) (string, error)
}

// Options says what a Dashboard shows.
type Options struct {
	Clusters []Cluster
	// ReadOnly turns the commands off on loopback too.
	ReadOnly bool
	// Token begins the path of every page, and must be fit for that. By default it is random.
	Token string
	// Explain adds the remedy to an error of a cluster.
	Explain func(error) error
}

// Dashboard serves the pages on one listener.
type Dashboard struct {
	listener           net.Listener
	loopback, readOnly bool
	token              string
	explain            func(error) error
	store              *store
}

// New returns a Dashboard for a listener. It has no TLS to hide its token, so it takes commands only on loopback.
func New(listener net.Listener, options Options) *Dashboard {
	address, ok := listener.Addr().(*net.TCPAddr)
	loopback := ok && address.IP.IsLoopback()
	return &Dashboard{
		listener: listener,
		loopback: loopback,
		readOnly: options.ReadOnly || !loopback,
		token:    cmp.Or(options.Token, rand.Text()),
		explain:  options.Explain,
		store:    newStore(options.Clusters),
	}
}

// URL is the address of the first page. Whoever has it may use the dashboard.
func (d *Dashboard) URL() string { return "http://" + d.listener.Addr().String() + d.root() }

// root holds the token. A cookie would not do: browsers send it to every port of a host, and so to other users' servers.
func (d *Dashboard) root() string { return "/" + d.token + "/" }

// ReadOnly reports whether commands are refused.
func (d *Dashboard) ReadOnly() bool { return d.readOnly }

// Serve follows the clusters and answers requests until ctx ends. It closes the listener.
func (d *Dashboard) Serve(ctx context.Context) error {
	var followers sync.WaitGroup
	defer followers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, cluster := range d.store.clusters {
		followers.Go(func() { d.store.follow(ctx, cluster, d.explain) })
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
	mux, get := http.NewServeMux(), "GET "+d.root()
	mux.Handle(get+"static/{file}", http.StripPrefix(d.root(), http.FileServerFS(files)))
	mux.Handle(get+"{$}", d.servePage(d.fleetPage))
	mux.Handle(get+"live/{$}", d.serveUpdates(d.fleetPage))
	mux.Handle(get+rolloutPath, d.servePage(d.rolloutPage))
	mux.Handle(get+"live/"+rolloutPath, d.serveUpdates(d.rolloutPage))
	mux.HandleFunc("POST "+d.root()+rolloutPath, d.serveCommand)
	return mux
}

func (d *Dashboard) fleetPage(request *http.Request) page {
	rollouts, links := d.store.all()
	return page{"fleet", "Rollouts", http.StatusOK, newFleetPage(rollouts, links, request.URL.Query())}
}

func (d *Dashboard) rolloutPage(request *http.Request) page {
	cluster, key := d.target(request)
	missing := missingPage{key.Namespace, key.Name, link{Cluster: request.PathValue("cluster"), Listed: true}}
	if cluster != nil {
		var r *rollout
		if r, missing.Link = d.store.get(cluster, key); r != nil {
			return page{"rollout", key.Name, http.StatusOK, newRolloutPage(r, missing.Link, d.readOnly, time.Now())}
		}
	}
	if !missing.Link.Live() {
		return page{"missing", key.Name, http.StatusServiceUnavailable, missing}
	}
	return page{"missing", key.Name, http.StatusNotFound, missing}
}

func (d *Dashboard) target(request *http.Request) (*followed, types.NamespacedName) {
	return d.store.cluster(request.PathValue("cluster")),
		types.NamespacedName{Namespace: request.PathValue("namespace"), Name: request.PathValue("name")}
}

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'self'; frame-ancestors 'none'"

// protect keeps other users of the machine, and other sites that are open in the same browser, from using the user's credentials.
func (d *Dashboard) protect(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		// A site that points its own name at 127.0.0.1 is same-origin with the dashboard; only Host gives it away.
		if d.loopback && !namesLoopback(request.Host) {
			http.Error(w, "this dashboard answers only to localhost and loopback addresses", http.StatusForbidden)
			return
		}
		token, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, "/"), "/")
		if subtle.ConstantTimeCompare([]byte(token), []byte(d.token)) != 1 {
			http.Error(w, "this address lacks the dashboard's token: open the one that `ballast dashboard` printed when it started", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, request)
	})
}

// namesLoopback ignores the port, which differs behind a port-forward or an SSH tunnel.
func namesLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}
