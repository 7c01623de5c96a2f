package plugin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/rpc"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
)

const dispensedName = "RpcTrafficRouterPlugin"

var handshake = goplugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "ARGO_ROLLOUTS_RPC_PLUGIN", MagicCookieValue: "trafficrouter"}

// process is one life of a plugin.
type process struct {
	client  *goplugin.Client
	rpc     *rpc.Client
	timeout time.Duration
	// life is cancelled, with the cause, once the process is of no more use. That kills it.
	life context.Context
	end  context.CancelCauseFunc
}

// startProcess returns an initialised plugin, which ends with ctx. running waits for its clean-up.
func startProcess(ctx context.Context, program Program, timeout time.Duration, log *slog.Logger, running *sync.WaitGroup) (*process, error) {
	// A plugin that is killed cannot remove its socket.
	socketDir, err := os.MkdirTemp("", "ballast-plugin-")
	if err != nil {
		return nil, err
	}
	p := &process{timeout: timeout}
	p.life, p.end = context.WithCancelCause(ctx)
	cmd := exec.CommandContext(p.life, program.Path, program.Args...)
	cmd.Env = []string{goplugin.EnvUnixSocketDir + "=" + socketDir}
	cmd.SysProcAttr = endWithParent()
	p.client = goplugin.NewClient(&goplugin.ClientConfig{
		HandshakeConfig: handshake,
		Plugins:         goplugin.PluginSet{dispensedName: connector{}},
		Cmd:             cmd,
		StartTimeout:    timeout,
		Logger:          hclog.NewNullLogger(),
		Stderr:          logWriter{log},
		SyncStdout:      logWriter{log},
		SyncStderr:      logWriter{log},
	})
	defer running.Go(func() {
		<-p.life.Done()
		p.client.Kill()
		_ = os.RemoveAll(socketDir) // Nothing depends on it.
	})

	if err = p.within("start", p.connect); err == nil {
		err = p.do("InitPlugin", nil)
	}
	if err != nil {
		p.end(err)
		return nil, err
	}
	return p, nil
}

func (p *process) connect() error {
	protocol, err := p.client.Client()
	if err != nil {
		return err
	}
	dispensed, err := protocol.Dispense(dispensedName)
	if err != nil {
		return err
	}
	p.rpc = dispensed.(*rpc.Client)
	return nil
}

func (p *process) alive() bool {
	if p.client.Exited() {
		p.end(errors.New("it exited"))
	}
	return p.life.Err() == nil
}

// do calls a method that answers with an error or nothing.
func (p *process) do(method string, args any) error {
	var reply errorReply
	if err := p.call(method, args, &reply); err != nil {
		return err
	}
	return reply.asError(method)
}

func (p *process) call(method string, args, reply any) error {
	return p.within(method, func() error {
		err := p.rpc.Call("Plugin."+method, &args, reply)
		if err != nil && !errors.As(err, new(rpc.ServerError)) {
			p.end(fmt.Errorf("it broke off %s: %w", method, err))
		}
		return err
	})
}

// within kills the process if a call takes too long. That is the only way to end a call, and it keeps an
// old weight from being set after a newer one.
func (p *process) within(name string, call func() error) error {
	timer := time.AfterFunc(p.timeout, func() { p.end(fmt.Errorf("it did not answer %s within %s", name, p.timeout)) })
	defer timer.Stop()
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		if err == nil {
			return nil
		}
		if p.life.Err() == nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	case <-p.life.Done():
	}
	return context.Cause(p.life)
}

func (r errorReply) asError(method string) error {
	if r.ErrorString == "" {
		return nil
	}
	return fmt.Errorf("%s: %s", method, r.ErrorString)
}

// connector hands out the bare RPC client.
type connector struct{}

func (connector) Client(_ *goplugin.MuxBroker, client *rpc.Client) (any, error) { return client, nil }

func (connector) Server(*goplugin.MuxBroker) (any, error) { return nil, errors.ErrUnsupported }

type logWriter struct{ log *slog.Logger }

func (w logWriter) Write(output []byte) (int, error) {
	for line := range strings.Lines(string(output)) {
		if line = strings.TrimSpace(line); line != "" {
			w.log.Info("plugin output", "line", line)
		}
	}
	return len(output), nil
}
