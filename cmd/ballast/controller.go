package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kingpin/v2"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/klog/v2"

	"github.com/ballast-rollouts/ballast/controller"
	"github.com/ballast-rollouts/ballast/core/spec"
	"github.com/ballast-rollouts/ballast/traffic/ingress"
	"github.com/ballast-rollouts/ballast/traffic/plugin"
)

type controllerFlags struct {
	controller.Config
	leaderElect                  bool
	skipperURLs, skipperServices []string
	pluginPaths                  map[string]string
	pluginArgs                   []string
	notify                       []string
	outbound                     outboundFlags
	qps                          float32
	burst                        int
}

func registerController(app *kingpin.Application, g *globals) {
	cmd := app.Command("controller", "Run the controller.")
	f := newControllerFlags(cmd)
	cmd.Action(func(*kingpin.ParseContext) error { return f.run(g) })
}

// checkControllerFlags returns what the controller would have against its arguments.
func checkControllerFlags(args []string) error {
	app := kingpin.New("ballast", "")
	new(globals).register(app)
	f := newControllerFlags(app.Command("controller", ""))
	if _, err := app.Parse(append([]string{"controller"}, args...)); err != nil {
		return err
	}
	return f.check()
}

func newControllerFlags(cmd *kingpin.CmdClause) *controllerFlags {
	f := &controllerFlags{pluginPaths: map[string]string{}}
	cmd.Flag("interval", "How often a Rollout gets a pass; one at rest gets every sixtieth. Changes and timers start one at once.").Default("1m").DurationVar(&f.Interval)
	cmd.Flag("controller-id", "Work only on the Rollouts that name this id. By default, on those that name none.").PlaceHolder("ID").StringVar(&f.ControllerID)
	cmd.Flag("reconcile-workers", "How many Rollouts are worked on at once.").Default("10").IntVar(&f.Workers)
	cmd.Flag("metrics-address", "Where /metrics, /healthz and /readyz are served.").Default(":9090").StringVar(&f.MetricsAddress)
	cmd.Flag("leader-elect", "Work only while holding a Lease, in --namespace or else the controller's own.").Default("true").BoolVar(&f.leaderElect)
	cmd.Flag("backend-weights-key", "Ingress annotation that holds the weights.").Default(ingress.DefaultWeightsKey).StringVar(&f.BackendWeightsKey)
	cmd.Flag("skipper-allow-name", "Predicate or filter that your Skippers have beyond the standard ones. Repeatable.").PlaceHolder("NAME").StringsVar(&f.SkipperNames)
	cmd.Flag("skipper-path-mode", "Your Skippers' -kubernetes-path-mode: kubernetes-ingress, path-regexp or path-prefix.").Default(ingress.PathModes[0]).EnumVar(&f.PathMode, ingress.PathModes...)
	cmd.Flag("skipper-trial-domain", "Domain for the hosts of the routes that only ask the Skippers a question.").Default(spec.DefaultTrialDomain).StringVar(&f.TrialDomain)
	cmd.Flag("cluster-domain", "Domain under which each revision gets a host. Repeatable.").PlaceHolder("DOMAIN").StringsVar(&f.ClusterDomains)
	cmd.Flag("sync-ingress-annotation", "Annotation to copy from a Rollout to its Ingress or RouteGroup. Repeatable.").PlaceHolder("KEY").StringsVar(&f.SyncAnnotations)
	cmd.Flag("skipper-url", "A Skipper's support listener, which confirms routes: those of one ingress class, if CLASS is given. Repeatable.").PlaceHolder("[CLASS=]URL").StringsVar(&f.skipperURLs)
	cmd.Flag("skipper-service", "Service whose pods are Skippers, at its port named support or else 9911. Repeatable.").PlaceHolder("[CLASS=]NAMESPACE/NAME").StringsVar(&f.skipperServices)
	cmd.Flag("traffic-router-plugin", "An Argo Rollouts traffic-router plugin. Repeatable.").PlaceHolder("NAME=PATH").StringMapVar(&f.pluginPaths)
	cmd.Flag("traffic-router-plugin-arg", "One argument for the plugin of that name. Repeatable.").PlaceHolder("NAME=ARG").StringsVar(&f.pluginArgs)
	cmd.Flag("enable-configmap-support", "Allow configMap and configMapRef in configurationResources.").BoolVar(&f.ConfigMaps)
	cmd.Flag("enable-secret-support", "Allow secretRef in configurationResources.").BoolVar(&f.Secrets)
	cmd.Flag("enable-pcs-support", "Allow platformCredentialsSet in configurationResources.").BoolVar(&f.CredentialSets)
	cmd.Flag("notify", "A slack, teams or webhook receiver for the Rollouts that have no spec.notifications. Repeatable.").PlaceHolder(receiverForm).StringsVar(&f.notify)
	cmd.Flag("allow-link-local", "Let hooks, analyses and notifications call link-local addresses, where clouds serve credentials.").BoolVar(&f.AllowLinkLocal)
	cmd.Flag("allow-loopback", "Let hooks, analyses and notifications call the controller's own addresses. Skippers' support listeners stay refused.").BoolVar(&f.AllowLoopback)
	f.registerOutbound(cmd)
	cmd.Flag("kube-qps", "Most requests per second to the API server. With 0, only the workers limit them.").Default("0").Float32Var(&f.qps)
	cmd.Flag("kube-burst", "Most requests at once beyond --kube-qps.").Default("100").IntVar(&f.burst)
	return f
}

func (f *controllerFlags) run(g *globals) error {
	if err := f.check(); err != nil {
		return err
	}
	restConfig, err := g.restConfig()
	if err != nil {
		return err
	}
	restConfig.QPS, restConfig.Timeout, restConfig.UserAgent = -1, 0, "ballast/"+buildVersion()
	if f.qps > 0 {
		restConfig.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(f.qps, f.burst)
	}
	f.Namespace = g.namespace
	if f.leaderElect {
		if f.LeaseNamespace, err = g.namespaceIn(g.clusterNames()[0]); err != nil {
			return err
		}
	}
	f.Log = slog.New(slog.NewJSONHandler(g.stderr, nil))
	klog.SetSlogLogger(f.Log)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50) // the heap is mostly caches, and collecting it is a small part of the work
	}
	return controller.Run(g.ctx, restConfig, f.Config)
}

func (f *controllerFlags) check() error {
	var errs []error
	refuse := func(flag, value string, problems ...string) {
		if len(problems) > 0 {
			errs = append(errs, fmt.Errorf("--%s %q: %s", flag, value, problems[0]))
		}
	}
	if f.Interval <= 0 || f.Workers <= 0 || f.burst <= 0 || f.qps < 0 {
		errs = append(errs, errors.New("--interval, --reconcile-workers and --kube-burst must be above 0, and --kube-qps not below"))
	}
	refuse("controller-id", f.ControllerID, validation.IsDNS1123Subdomain(cmp.Or(f.ControllerID, "none"))...)
	refuse("backend-weights-key", f.BackendWeightsKey, validation.IsQualifiedName(f.BackendWeightsKey)...)
	refuse("skipper-trial-domain", f.TrialDomain, validation.IsDNS1123Subdomain(f.TrialDomain)...)
	for _, domain := range f.ClusterDomains {
		refuse("cluster-domain", domain, validation.IsDNS1123Subdomain(domain)...)
	}
	return errors.Join(append(errs, f.readSkippers(), f.readPlugins(), f.readReceivers(), f.readProxy(), f.readShared())...)
}

func (f *controllerFlags) readPlugins() error {
	f.Plugins = map[string]plugin.Program{}
	for name, path := range f.pluginPaths {
		f.Plugins[name] = plugin.Program{Path: path}
	}
	for _, value := range f.pluginArgs {
		name, arg, hasArg := strings.Cut(value, "=")
		program, known := f.Plugins[name]
		if !hasArg || !known {
			// The argument is not shown, since it may be a secret.
			return fmt.Errorf("--traffic-router-plugin-arg %q: use the form NAME=ARG, with a NAME that --traffic-router-plugin gives", name)
		}
		program.Args = append(program.Args, arg)
		f.Plugins[name] = program
	}
	return nil
}
