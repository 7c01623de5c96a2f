package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// outboundFlags say how, and with whose keys, servers outside the cluster are called.
type outboundFlags struct {
	proxyURL    string
	secrets     []string
	awsIdentity bool
}

func (f *controllerFlags) registerOutbound(cmd *kingpin.CmdClause) {
	cmd.Flag("proxy-url", "HTTP proxy through which hooks, analyses and notifications reach each --proxy-domain.").PlaceHolder("URL").StringVar(&f.outbound.proxyURL)
	cmd.Flag("proxy-domain", "Domain that is reached through --proxy-url, with its subdomains. Repeatable.").PlaceHolder("DOMAIN").StringsVar(&f.Proxy.Domains)
	cmd.Flag("analysis-secret", "Secret with a metric provider's keys, for every namespace that has none of its name. Repeatable.").PlaceHolder("NAMESPACE/NAME").StringsVar(&f.outbound.secrets)
	cmd.Flag("analysis-aws-identity", "Let every namespace query CloudWatch and AWS's Prometheus as the controller.").BoolVar(&f.outbound.awsIdentity)
	cmd.Flag("analysis-aws-role", "Role that every namespace may assume with shared AWS keys. Repeatable.").PlaceHolder("ARN").StringsVar(&f.SharedWithAnalyses.AWSRoles)
}

func (f *controllerFlags) readProxy() error {
	if (f.outbound.proxyURL == "") != (len(f.Proxy.Domains) == 0) {
		return errors.New("--proxy-url and --proxy-domain go together: give the proxy, and each domain that is reached through it")
	}
	for _, domain := range f.Proxy.Domains {
		if len(validation.IsDNS1123Subdomain(domain)) > 0 || strings.Trim(domain, "0123456789.") == "" {
			return fmt.Errorf("--proxy-domain %q: use a name in lower case, such as datadoghq.com", domain)
		}
	}
	if f.outbound.proxyURL == "" {
		return nil
	}
	address, err := url.Parse(f.outbound.proxyURL)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("--proxy-url: use the form http://HOST:PORT") // it is not shown, since it may hold a password
	}
	f.Proxy.URL = address
	return nil
}

func (f *controllerFlags) readShared() error {
	shared := &f.SharedWithAnalyses
	for _, value := range f.outbound.secrets {
		namespace, name, _ := strings.Cut(value, "/")
		if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			return fmt.Errorf("--analysis-secret %q: use the form NAMESPACE/NAME", value)
		}
		if slices.ContainsFunc(shared.Secrets, func(other types.NamespacedName) bool { return other.Name == name }) {
			return fmt.Errorf("--analysis-secret %q: an analysis asks by name alone, and another Secret has this one", value)
		}
		shared.Secrets = append(shared.Secrets, types.NamespacedName{Namespace: namespace, Name: name})
	}
	if f.outbound.awsIdentity {
		shared.AWSEnvironment = os.Getenv
	} else if len(shared.AWSRoles) > 0 && len(shared.Secrets) == 0 {
		return errors.New("--analysis-aws-role needs keys to assume it with: add --analysis-aws-identity or --analysis-secret")
	}
	return nil
}
