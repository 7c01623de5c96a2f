package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"

	"github.com/alecthomas/kingpin/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
	"github.com/ballast-rollouts/ballast/controller/client"
)

// globals is what every verb has. The flags' values are there once an action runs.
type globals struct {
	ctx            context.Context // ends on SIGINT or SIGTERM
	stdin          io.Reader
	stdout, stderr io.Writer

	kubeconfig string
	contexts   []string
	namespace  string // "" unless -n was given
}

func (g *globals) register(app *kingpin.Application) {
	app.Flag("kubeconfig", "Kubeconfig file. The default is kubectl's, or in a pod its service account.").
		PlaceHolder("FILE").StringVar(&g.kubeconfig)
	app.Flag("context", "Kubeconfig context. Repeat it for list and dashboard.").
		PlaceHolder("NAME").StringsVar(&g.contexts)
	app.Flag("namespace", "Namespace. The default is the context's; for dashboard and controller, all.").
		Short('n').PlaceHolder("NAME").StringVar(&g.namespace)
}

func (g *globals) clusters() *client.Clusters {
	return client.NewClusters(g.kubeconfig)
}

// clusterNames returns each context that was given, or "" for the current one.
func (g *globals) clusterNames() []string {
	if len(g.contexts) == 0 {
		return []string{""}
	}
	return slices.Compact(slices.Sorted(slices.Values(g.contexts)))
}

// restConfig is for the verbs that work on one cluster.
func (g *globals) restConfig() (*rest.Config, error) {
	names := g.clusterNames()
	if len(names) > 1 {
		return nil, errors.New("this command works on one cluster: give --context once")
	}
	return g.clusters().Config(names[0])
}

// namespaceIn returns -n, or else the namespace of a cluster's context.
func (g *globals) namespaceIn(cluster string) (string, error) {
	if g.namespace != "" {
		return g.namespace, nil
	}
	return g.clusters().Namespace(cluster)
}

// say prints one line, which may hold users' text.
func (g *globals) say(line string) error {
	_, err := fmt.Fprintln(g.stdout, view.Line(line))
	return err
}

// unknownContext is what clientcmd says of a --context, in an error without a type.
var unknownContext = regexp.MustCompile(`^context ".*" does not exist$`)

// withRemedy adds the way out to the errors that any request can meet.
func withRemedy(err error) error {
	var unreachable *url.Error
	switch {
	case clientcmd.IsEmptyConfig(err):
		return errors.New("no cluster is configured: set KUBECONFIG or give --kubeconfig")
	case clientcmd.IsContextNotFound(err), unknownContext.MatchString(err.Error()):
		return fmt.Errorf("%w; kubectl config get-contexts lists them", err)
	case apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err):
		return errors.New("this cluster does not have Ballast's API: run ballast install")
	case errors.As(err, &unreachable) && !errors.Is(err, context.Canceled):
		return fmt.Errorf("%w; check that the cluster is up, and --context", err)
	}
	return err
}
