package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"strings"

	"github.com/alecthomas/kingpin/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/dashboard"
	"github.com/ballast-rollouts/ballast/controller/client"
)

// tokenVariable is no flag, since other users can read a process's arguments.
const tokenVariable = "BALLAST_DASHBOARD_TOKEN"

func registerDashboard(app *kingpin.Application, g *globals) {
	cmd := app.Command("dashboard", "Serve live pages about the Rollouts of all namespaces, or of the one that -n names.")
	address := cmd.Flag("address", "Where to listen. On any address but loopback the dashboard is read-only.").
		Default("127.0.0.1:3100").String()
	readOnly := cmd.Flag("read-only", "Offer no commands, even on loopback.").Bool()

	cmd.Action(func(*kingpin.ParseContext) error {
		options := dashboard.Options{ReadOnly: *readOnly, Token: os.Getenv(tokenVariable), Explain: withDashboardRemedy}
		if options.Token != "" && !regexp.MustCompile(`^[\w-]{20,}$`).MatchString(options.Token) {
			return errors.New(tokenVariable + " must have 20 or more letters, digits, - or _; unset it for a random token")
		}
		for _, name := range g.clusterNames() {
			cluster, err := g.dashboardCluster(name)
			if err != nil {
				return err
			}
			options.Clusters = append(options.Clusters, cluster)
		}
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return fmt.Errorf("%w; give --address a free HOST:PORT", err)
		}
		d := dashboard.New(listener, options)
		greeting := "dashboard at " + d.URL()
		if d.ReadOnly() {
			greeting += " (read-only)"
		}
		if err := g.say(greeting); err != nil {
			return err
		}
		return d.Serve(g.ctx)
	})
}

// dashboardCluster makes no request, so a cluster that is down does not keep the dashboard from starting.
func (g *globals) dashboardCluster(name string) (dashboard.Cluster, error) {
	config, err := g.clusters().Config(name)
	if err != nil {
		return dashboard.Cluster{}, err
	}
	ballast, err := client.New(config)
	if err != nil {
		return dashboard.Cluster{}, err
	}
	if name == "" {
		rules := clientcmd.NewDefaultClientConfigLoadingRules()
		rules.ExplicitPath = g.kubeconfig
		kubeconfig, err := rules.Load()
		if err != nil {
			return dashboard.Cluster{}, err
		}
		name = cmp.Or(kubeconfig.CurrentContext, "in-cluster")
	}
	commands, err := command.New(config)
	because := func(reason string) dashboard.Commands { return commands.Because(reason) }
	return dashboard.Cluster{Name: name, Rollouts: ballast.Rollouts(g.namespace), Because: because}, err
}

func withDashboardRemedy(err error) error {
	if apierrors.IsForbidden(err) && strings.HasSuffix(err.Error(), "at the cluster scope") {
		return fmt.Errorf("%w; start the dashboard with -n and a namespace that you may read", err)
	}
	return withRemedy(err)
}
