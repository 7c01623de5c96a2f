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
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/command"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/dashboard"
	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/signin"
	"github.com/ballast-rollouts/ballast/controller/client"
	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// Secrets are no flags, since other users can read a process's arguments.
const (
	tokenVariable        = "BALLAST_DASHBOARD_TOKEN"
	clientSecretVariable = "BALLAST_DASHBOARD_CLIENT_SECRET"
	sessionKeyVariable   = "BALLAST_DASHBOARD_SESSION_KEY"
)

// signInFlags are those of dashboard, and with a prefix those of install. The function returns whether any was given.
func signInFlags(cmd *kingpin.CmdClause, prefix string, config *signin.Config) (given func() bool) {
	cmd.Flag(prefix+"url", "The address of a shared dashboard, with any path prefix. People then sign in, and have their own rights.").
		PlaceHolder("URL").StringVar(&config.URL)
	cmd.Flag(prefix+"oidc-issuer", "The provider that people sign in at. The API server must trust it too.").PlaceHolder("URL").StringVar(&config.Issuer)
	cmd.Flag(prefix+"oidc-client-id", "The dashboard's client at the provider, and an audience that the API server accepts.").PlaceHolder("ID").StringVar(&config.ClientID)
	cmd.Flag(prefix+"oidc-scope", "A scope to ask for beside openid. Repeat it. The default is email and profile.").PlaceHolder("SCOPE").StringsVar(&config.Scopes)
	return func() bool { return config.URL+config.Issuer+config.ClientID != "" || len(config.Scopes) > 0 }
}

func registerDashboard(app *kingpin.Application, g *globals) {
	cmd := app.Command("dashboard", "Serve live pages about the Rollouts of all namespaces, or of the one that -n names.")
	address := cmd.Flag("address", "Where to listen. On any address but loopback the dashboard is read-only, unless people sign in.").
		Default("127.0.0.1:3100").String()
	readOnly := cmd.Flag("read-only", "Offer no commands.").Bool()
	var config signin.Config
	shared := signInFlags(cmd, "", &config)

	cmd.Action(func(*kingpin.ParseContext) error {
		options := dashboard.Options{ReadOnly: *readOnly, Token: os.Getenv(tokenVariable), Explain: withDashboardRemedy}
		if options.Token != "" && !regexp.MustCompile(`^[\w-]{20,}$`).MatchString(options.Token) {
			return errors.New(tokenVariable + " must have 20 or more letters, digits, - or _; unset it for a random token")
		}
		if shared() {
			var err error
			config.ClientSecret, config.SessionKey = secretIn(clientSecretVariable), secretIn(sessionKeyVariable)
			if options.SignIn, err = signin.New(config); errors.Is(err, signin.ErrWeakKey) {
				return fmt.Errorf("%w; set %s, to the same for every replica", err, sessionKeyVariable)
			} else if err != nil {
				return err
			}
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
	as := func(idToken string) (dashboard.Account, error) {
		config := config
		if idToken != "" { // none of the dashboard's own credentials go with it
			config = rest.AnonymousClientConfig(config)
			config.BearerToken = idToken
		}
		cluster, err := command.New(config)
		return account{cluster}, err
	}
	return dashboard.Cluster{Name: name, Namespace: g.namespace, Rollouts: ballast.Rollouts(g.namespace), As: as}, nil
}

type account struct{ *command.Cluster }

func (a account) Commands(reason string, condition func(*v1alpha1.Rollout) error) dashboard.Commands {
	return a.Because(reason).Provided(condition)
}

func withDashboardRemedy(err error) error {
	if apierrors.IsForbidden(err) && strings.HasSuffix(err.Error(), "at the cluster scope") {
		return fmt.Errorf("%w; start the dashboard with -n and a namespace that you may read", err)
	}
	return withRemedy(err)
}

// secretIn drops what an editor has added to the file from which a Secret was made.
func secretIn(variable string) string {
	return strings.Trim(os.Getenv(variable), "\ufeff \t\r\n")
}
