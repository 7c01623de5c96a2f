package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Traefik is a real Traefik that serves one namespace.
type Traefik struct {
	// URL takes the traffic.
	URL string
	// API is this Traefik's view of the cluster.
	API *RouterProxy

	process *Process
}

const traefikGateway = `
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik-%[1]s, labels: {namespace: %[1]s}}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: traefik}
spec:
  gatewayClassName: traefik-%[1]s
  listeners: [{name: web, protocol: HTTP, port: %[2]d}]
`

const nginxClass = `{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: nginx}, spec: {controller: k8s.io/ingress-nginx}}`

// StartTraefik returns a Traefik that is listening, for the HTTPRoutes whose parent is the Gateway "traefik".
// The cluster must have the GatewayAPICRDs.
func (s *Sandbox) StartTraefik(ctx context.Context, namespace string) (*Traefik, error) {
	address, err := s.FreeAddress()
	if err != nil {
		return nil, err
	}
	if err := s.Apply(ctx, fmt.Sprintf(traefikGateway, namespace, netip.MustParseAddrPort(address).Port()), namespace); err != nil {
		return nil, err
	}
	return s.startTraefik(ctx, namespace, address, "kubernetesgateway", "namespaces="+namespace, "labelselector=namespace="+namespace)
}

// StartTraefikAsNginx returns a Traefik that is listening, for the Ingresses of the class nginx. It reads ingress-nginx's annotations.
func (s *Sandbox) StartTraefikAsNginx(ctx context.Context, namespace string) (*Traefik, error) {
	address, err := s.FreeAddress()
	if err != nil {
		return nil, err
	}
	if err := s.Apply(ctx, nginxClass, namespace); err != nil {
		return nil, err
	}
	// A retry on another pod would hide a request that has failed.
	return s.startTraefik(ctx, namespace, address, "kubernetesingressnginx", "watchnamespace="+namespace, "proxynextupstream=off")
}

func (s *Sandbox) startTraefik(ctx context.Context, namespace, address, provider string, settings ...string) (*Traefik, error) {
	api, err := s.StartRouterProxy()
	if err != nil {
		return nil, err
	}
	path, err := Program("traefik")
	if err != nil {
		return nil, err
	}
	// Without a certificate Traefik makes an RSA key for every change, which takes seconds on a busy machine.
	config := filepath.Join(s.Dir, "traefik-"+namespace+".yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, "tls: {stores: {default: {defaultCertificate: {certFile: %q, keyFile: %q}}}}",
		filepath.Join(s.Dir, certFile), filepath.Join(s.Dir, keyFile)), 0o600); err != nil {
		return nil, err
	}
	args := []string{
		"--global.checknewversion=false",
		"--global.sendanonymoususage=false",
		"--entrypoints.web.address=" + address,
		"--ping.entrypoint=web",
		"--providers.providersthrottleduration=100ms",
		"--providers.file.filename=" + config,
		"--providers.file.watch=false",
		"--log.nocolor",
	}
	for _, setting := range append(settings, "endpoint="+api.URL) {
		args = append(args, "--providers."+provider+"."+setting)
	}
	// Traefik prefers a cluster from its environment to its flags.
	process, err := s.Run(Command{Path: path, Env: []string{"KUBECONFIG=", "KUBERNETES_SERVICE_HOST="}, Args: args})
	if err != nil {
		return nil, err
	}
	traefik := &Traefik{URL: "http://" + address, API: api, process: process}
	return traefik, process.WaitHTTP(ctx, traefik.URL+"/ping")
}

// Stop kills the Traefik.
func (t *Traefik) Stop() { t.process.Kill() }

// GatewayAPICRDs returns the standard definitions that the sandbox's Traefik watches.
func GatewayAPICRDs(ctx context.Context) ([]string, error) {
	var crds []string
	for _, resource := range []string{"gatewayclasses", "gateways", "httproutes", "grpcroutes", "tlsroutes", "referencegrants", "backendtlspolicies"} {
		crd, err := ModuleFile(ctx, "sigs.k8s.io/gateway-api@v1.5.1", "config/crd/standard/gateway.networking.k8s.io_"+resource+".yaml")
		if err != nil {
			return nil, err
		}
		crds = append(crds, crd)
	}
	return crds, nil
}

// ModuleFile returns a file of a Go module, given as PATH@VERSION, which it downloads once.
func ModuleFile(ctx context.Context, module, file string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", module)
	cmd.Dir, cmd.Stderr = os.TempDir(), &stderr // outside Ballast's module, whose go.sum must not change
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w: %s%s", module, err, output, &stderr)
	}
	var downloaded struct{ Dir string }
	if err := json.Unmarshal(output, &downloaded); err != nil {
		return "", err
	}
	content, err := os.ReadFile(filepath.Join(downloaded.Dir, file))
	return string(content), err
}
