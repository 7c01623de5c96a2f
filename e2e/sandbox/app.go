package sandbox

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Headers with which a pod signs every answer, its errors too.
const (
	HeaderPod     = "X-Pod"
	HeaderHash    = "X-Pod-Template-Hash"
	HeaderVersion = "X-Version"
)

// HeaderSeen answers a request with ?echo. It has the method, host and URI that the pod got, and X-Seen-NAME each header.
const HeaderSeen = "X-Seen"

const hashLabel = "rollouts-pod-template-hash"

// app is what runs in every container. A request with ?duration=2s lasts that long.
type app struct {
	namespace, pod, hash, version string
	behaviour                     *atomic.Pointer[behaviour]
	received                      *requestCounts
}

func (a *app) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.received.add(a.namespace, a.version)
	w.Header().Set(HeaderPod, a.pod)
	w.Header().Set(HeaderHash, a.hash)
	w.Header().Set(HeaderVersion, a.version)

	if r.URL.Query().Has("echo") {
		w.Header().Set(HeaderSeen, r.Method+" "+r.Host+" "+r.RequestURI)
		for name, values := range r.Header {
			w.Header()[HeaderSeen+"-"+name] = values
		}
	}

	b := a.behaviour.Load()
	delay := b.latency
	if text := r.URL.Query().Get("duration"); text != "" {
		asked, err := time.ParseDuration(text)
		if err != nil {
			http.Error(w, "duration must look like 2s or 150ms", http.StatusBadRequest)
			return
		}
		delay += asked
	}
	if delay > 0 && !sleep(r.Context(), delay) {
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if rand.Float64() < b.errorRate {
		if b.errorStatus == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(b.errorStatus)
	}
	_, _ = fmt.Fprintf(w, "version=%s pod=%s hash=%s\n", a.version, a.pod, a.hash)
}

// listen serves a container's TCP ports. stop cuts listeners and connections at once, as a careless application does.
func (a *app) listen(ip string, ports []corev1.ContainerPort) (stop func(), err error) {
	server := &http.Server{Handler: a}
	var listeners []net.Listener
	stop = func() {
		// The server does not know a listener until its goroutine has run.
		for _, listener := range listeners {
			_ = listener.Close()
		}
		_ = server.Close()
	}
	for _, port := range ports {
		if port.Protocol != corev1.ProtocolTCP {
			continue
		}
		listener, err := net.Listen("tcp", net.JoinHostPort(ip, strconv.Itoa(int(port.ContainerPort))))
		if err != nil {
			stop()
			return nil, fmt.Errorf("%w: use a containerPort above 1023 that no other program holds on all interfaces", err)
		}
		listeners = append(listeners, listener)
		go func() { _ = server.Serve(listener) }()
	}
	return stop, nil
}

// requestCounts counts by namespace and version.
type requestCounts struct {
	mu     sync.Mutex
	counts map[string]map[string]int
}

func (c *requestCounts) add(namespace, version string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts[namespace] == nil {
		c.counts[namespace] = map[string]int{}
	}
	c.counts[namespace][version]++
}

// Received returns how many requests the pods of a namespace have had so far, by version. Unlike a
// client's count, it includes mirrored requests.
func (k *Kubelet) Received(namespace string) map[string]int {
	k.received.mu.Lock()
	defer k.received.mu.Unlock()
	return maps.Clone(k.received.counts[namespace])
}
