// Ballast releases Kubernetes applications by shifting request weights between their revisions.
// This one program is the controller, the dashboard and the command line.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kingpin/v2"

	"github.com/ballast-rollouts/ballast/cmd/ballast/internal/view"
)

// verbs add their commands to the application, in the order of the help text.
var verbs = []func(*kingpin.Application, *globals){
	registerInstall,
	registerList,
	registerGet,
	registerStatus,
	registerHistory,
	registerTraffic,
	registerActions,
	registerLint,
	registerPlan,
	registerConvert,
	registerCompletion,
	registerDashboard,
	registerController,
	registerVersion,
}

// version is set with -ldflags "-X main.version=v1.2.3".
var version string

func main() {
	kingpin.EnableFileExpansion = false // an argument that starts with @ is only text
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	os.Exit(run(ctx, os.Args, os.Stdin, os.Stdout, os.Stderr))
}

// run carries out a command line and returns the exit code: 0, 1 for a failure, or 2 for wrong usage.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	name := "ballast"
	if strings.HasPrefix(filepath.Base(args[0]), "kubectl-") {
		name = "kubectl ballast"
	}
	app := newApplication(name, &globals{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr})
	// The application's action runs once the arguments are accepted, before the verb's.
	accepted := false
	app.Action(func(*kingpin.ParseContext) error {
		accepted = true
		return nil
	})

	args = withoutKindWord(app, args[1:])
	_, err := app.Parse(args)
	switch {
	case err == nil:
		return 0
	case !accepted:
		_, _ = fmt.Fprintf(stderr, "error: %s; see %s --help\n", view.Line(err.Error()), strings.TrimSpace(name+" "+readLine(app, args).verb))
		return 2
	default:
		_, _ = fmt.Fprintln(stderr, "error:", view.Line(withRemedy(err).Error()))
		return 1
	}
}

func newApplication(name string, g *globals) *kingpin.Application {
	app := kingpin.New(name, "Release Kubernetes applications by shifting request weights between their revisions.")
	app.UsageWriter(g.stdout).ErrorWriter(g.stderr).Version(buildVersion())
	app.HelpFlag.Short('h')
	g.register(app)
	for _, register := range verbs {
		register(app, g)
	}
	return app
}

func registerVersion(app *kingpin.Application, g *globals) {
	app.Command("version", "Print the version.").Action(func(*kingpin.ParseContext) error {
		return g.say("ballast " + buildVersion())
	})
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
