package main

import (
	"errors"
	"fmt"
	"net"
	"path"

	"github.com/alecthomas/kingpin/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/signin"
	"github.com/ballast-rollouts/ballast/controller/manifests"
)

// dashboardInstallation is the part of install that runs a shared dashboard.
type dashboardInstallation struct {
	signIn  signin.Config
	wanted  func() bool
	options manifests.DashboardOptions
}

func (d *dashboardInstallation) register(verb *kingpin.CmdClause) {
	d.wanted = signInFlags(verb, "dashboard-", &d.signIn)
	verb.Flag("dashboard-ingress-class", "The class of the dashboard's Ingress.").PlaceHolder("NAME").StringVar(&d.options.IngressClass)
	verb.Flag("dashboard-tls-secret", "The Secret with that Ingress's certificate, unless a load balancer has it.").PlaceHolder("NAME").StringVar(&d.options.TLSSecret)
}

// objects returns none if no flag asks for a dashboard.
func (d *dashboardInstallation) objects(controller manifests.Options) ([]*unstructured.Unstructured, error) {
	if !d.wanted() && d.options.IngressClass+d.options.TLSSecret == "" {
		return nil, nil
	}
	address, err := d.signIn.Address()
	if err != nil {
		return nil, fmt.Errorf("%w; see --dashboard-url, --dashboard-oidc-issuer and --dashboard-oidc-client-id", err)
	}
	options := d.options
	options.Image, options.Namespace, options.Host, options.Path = controller.Image, controller.Namespace, address.Hostname(), path.Clean(address.Path)
	if net.ParseIP(options.Host) != nil || validation.IsDNS1123Subdomain(options.Host) != nil {
		return nil, errors.New("--dashboard-url: an Ingress needs a host name in lower case, such as ballast.example.org")
	}
	options.Flags = []string{"--url=" + d.signIn.URL, "--oidc-issuer=" + d.signIn.Issuer, "--oidc-client-id=" + d.signIn.ClientID}
	for _, scope := range d.signIn.Scopes {
		options.Flags = append(options.Flags, "--oidc-scope="+scope)
	}
	return manifests.Dashboard(options)
}
