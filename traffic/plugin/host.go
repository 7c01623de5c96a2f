// Package plugin runs Argo Rollouts' traffic-router plugins, unmodified, as routers.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/traffic"
)

// errBusy is not a failure: a later pass gets the result of the calls.
var errBusy = errors.New("it has not answered yet")

// Host runs one process per plugin, from its first use, and restarts one that ends or hangs.
//
// Calls run in the background, one Rollout's in order. A pass waits for them only briefly, and not at
// all while the plugin is known to be slow, so a plugin cannot tie up the controller's workers.
type Host struct {
	// patience is how long a pass waits, timeout how long a call may take, and restartDelay the least
	// time between two starts of a plugin.
	patience, timeout, restartDelay time.Duration
	// repeatAfter is how long weights are believed. Plugins count on Argo Rollouts to set them again and again, and
	// some answer Verified without looking.
	repeatAfter time.Duration

	plugins map[string]*plugin
	life    context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup

	// mu guards the sessions and each plugin's slow. It is never held during a call.
	mu       sync.Mutex
	sessions map[types.NamespacedName]*session
}

// Program is how a plugin is started.
type Program struct {
	Path string
	Args []string
}

type plugin struct {
	program Program
	log     *slog.Logger
	// slow is set when a pass has given up waiting, until some calls are answered in time.
	slow bool

	// starting guards the rest.
	starting sync.Mutex
	process  *process
	started  time.Time
	// cause says why there is no process.
	cause error
}

// session is the Host's memory of one Rollout.
type session struct {
	uid    types.UID
	plugin *plugin
	told   told
	busy   bool
	// err is the failure of the latest calls.
	err error
}

// NewHost returns a host for some programs, by plugin name. The caller must Close it.
func NewHost(programs map[string]Program, log *slog.Logger) *Host {
	h := &Host{
		patience: 2 * time.Second, timeout: 30 * time.Second, restartDelay: 2 * time.Second, repeatAfter: 30 * time.Second,
		plugins:  map[string]*plugin{},
		sessions: map[types.NamespacedName]*session{},
	}
	h.life, h.end = context.WithCancelCause(context.Background())
	for name, program := range programs {
		h.plugins[name] = &plugin{program: program, log: log.With("plugin", name)}
	}
	return h
}

// Close ends the plugins and returns once they are gone.
func (h *Host) Close() {
	h.mu.Lock()
	h.end(errors.New("the controller is stopping"))
	h.mu.Unlock()
	h.running.Wait()
}

// Router returns the router of one Rollout. It is also a traffic.Verifier.
func (h *Host) Router(name string, settings traffic.PluginSettings) traffic.Router {
	return router{host: h, name: name, settings: settings}
}

// Forget drops what the host remembers of a Rollout that is gone.
func (h *Host) Forget(namespace, name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sessions, types.NamespacedName{Namespace: namespace, Name: name})
}

// converse returns nil once the plugin's running process has carried out what is desired, and, if that is asked, verified it after some time.
func (h *Host) converse(ctx context.Context, plugin *plugin, w desired, verifyAfter *time.Time) error {
	h.mu.Lock()
	s := h.session(plugin, w.settings)
	carriedOut := s.told.has(w) && s.told.process.alive() && (verifyAfter == nil || s.told.verifiedAt.After(*verifyAfter))
	if carriedOut && !h.dueAgain(s.told) {
		h.mu.Unlock()
		return nil
	}
	if h.life.Err() != nil {
		h.mu.Unlock()
		return context.Cause(h.life)
	}
	wait := !s.busy && !plugin.slow
	done := make(chan struct{})
	if !s.busy {
		told := s.told
		if s.busy = true; !told.has(w) {
			s.told.process = nil // What it was told before is about to stop being true.
		}
		h.running.Go(func() {
			defer close(done)
			h.run(s, told, w, verifyAfter != nil)
		})
	}
	if !wait {
		defer h.mu.Unlock()
		return s.pending(carriedOut)
	}
	h.mu.Unlock()

	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(h.patience):
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if s.busy {
		plugin.slow = true
		return s.pending(carriedOut)
	}
	return s.err
}

func (h *Host) dueAgain(t told) bool {
	return time.Since(t.setAt) >= h.repeatAfter
}

// pending gives the latest failure, which says more than that the next try is under way.
// Nothing waits for a call that only repeats what has been carried out.
func (s *session) pending(carriedOut bool) error {
	if carriedOut {
		return nil
	}
	if s.err != nil && !errors.Is(s.err, errUnverified) {
		return s.err
	}
	return errBusy
}

func (h *Host) session(plugin *plugin, settings traffic.PluginSettings) *session {
	key := types.NamespacedName{Namespace: settings.Namespace, Name: settings.Name}
	s := h.sessions[key]
	if s == nil || s.uid != settings.UID || s.plugin != plugin {
		s = &session{uid: settings.UID, plugin: plugin}
		h.sessions[key] = s
	}
	return s
}

func (h *Host) run(s *session, told told, w desired, verify bool) {
	began := time.Now()
	process, err := h.process(s.plugin)
	switch {
	case err != nil:
	case told.process != process || !told.has(w):
		err = told.tell(process, w)
	case h.dueAgain(told):
		err = told.setWeight(process, w)
	}
	if err == nil && verify {
		err = told.verify(process, w)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	s.told, s.err, s.busy = told, err, false
	if process != nil && process.alive() && time.Since(began) < h.patience {
		s.plugin.slow = false
	}
}

// process returns the plugin's running process, and starts one if there is none.
func (h *Host) process(plugin *plugin) (*process, error) {
	plugin.starting.Lock()
	defer plugin.starting.Unlock()
	if plugin.process != nil {
		if plugin.process.alive() {
			return plugin.process, nil
		}
		plugin.cause = context.Cause(plugin.process.life)
		plugin.process = nil
		plugin.log.Warn("plugin ended", "cause", plugin.cause)
	}
	if time.Since(plugin.started) < h.restartDelay {
		return nil, fmt.Errorf("waiting to restart it: %w", plugin.cause)
	}
	plugin.process, plugin.cause = startProcess(h.life, plugin.program, h.timeout, plugin.log, &h.running)
	plugin.started = time.Now()
	if plugin.cause == nil {
		plugin.log.Info("plugin started", "path", plugin.program.Path)
	}
	return plugin.process, plugin.cause
}
