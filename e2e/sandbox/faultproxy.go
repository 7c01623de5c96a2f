package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// FaultProxy stands between a controller and the API server, counts its requests and spoils them on demand.
// It shows the addresses in EndpointSlices as they can be dialled.
type FaultProxy struct {
	// Kubeconfig is the path of a kubeconfig that leads through the proxy.
	Kubeconfig string

	network *network
	relay   http.Handler

	mu         sync.Mutex
	counts     map[RequestKind]int
	faults     map[*writeFault]bool
	watchDelay time.Duration
	withheld   map[string]int
	watches    map[*openWatch]bool
	expired    map[string]bool
}

// RequestKind is what requests are counted by. Resource includes the subresource, as in "rollouts/status".
type RequestKind struct{ Verb, Resource string }

type writeFault struct {
	share   float64
	matches func(APIRequest) bool
	// applied lets the write happen before the failure is reported.
	applied bool
}

type openWatch struct {
	subject string
	cut     context.CancelFunc
}

// StartFaultProxy starts a proxy for the user of a kubeconfig, whose permissions still apply.
func (s *Sandbox) StartFaultProxy(kubeconfig string) (*FaultProxy, error) {
	user, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	errorLog, err := s.createLogger("fault-proxy")
	if err != nil {
		return nil, err
	}
	p := &FaultProxy{
		network:  s.network,
		counts:   map[RequestKind]int{},
		faults:   map[*writeFault]bool{},
		withheld: map[string]int{},
		watches:  map[*openWatch]bool{},
		expired:  map[string]bool{},
	}
	if p.relay, err = newRelay(rest.AnonymousClientConfig(s.Config), errorLog, p.alter); err != nil {
		return nil, err
	}
	address, err := s.serve(http.HandlerFunc(p.handle), s.identity.serving, errorLog)
	if err != nil {
		return nil, err
	}
	p.Kubeconfig, err = s.writeKubeconfig("https://"+address, user.BearerToken)
	return p, err
}

// FailWrites answers a share (0 to 1) of the matching writes with 500, until undo. A nil matches means all.
func (p *FaultProxy) FailWrites(share float64, matches func(APIRequest) bool) (undo func()) {
	return p.addFault(&writeFault{share: share, matches: matches})
}

// LoseReplies is like FailWrites, except that the writes do take effect.
func (p *FaultProxy) LoseReplies(share float64, matches func(APIRequest) bool) (undo func()) {
	return p.addFault(&writeFault{share: share, matches: matches, applied: true})
}

func (p *FaultProxy) addFault(fault *writeFault) (undo func()) {
	p.locked(func() { p.faults[fault] = true })
	return func() { p.locked(func() { delete(p.faults, fault) }) }
}

// DelayWatches makes every watch event arrive this late.
func (p *FaultProxy) DelayWatches(delay time.Duration) { p.locked(func() { p.watchDelay = delay }) }

// Withhold keeps back the watch events of a resource, such as "replicasets", until release.
func (p *FaultProxy) Withhold(resource string) (release func()) {
	p.locked(func() { p.withheld[resource]++ })
	return sync.OnceFunc(func() { p.locked(func() { p.withheld[resource]-- }) })
}

// ExpireWatches ends all watches and answers each attempt to resume with 410, so that clients must list again.
func (p *FaultProxy) ExpireWatches() {
	p.locked(func() {
		for watch := range p.watches {
			p.expired[watch.subject] = true
			watch.cut()
		}
	})
}

// Counts returns the requests since the start or ResetCounts, spoiled ones included.
func (p *FaultProxy) Counts() (counts map[RequestKind]int) {
	p.locked(func() { counts = maps.Clone(p.counts) })
	return counts
}

// ResetCounts starts counting anew.
func (p *FaultProxy) ResetCounts() { p.locked(func() { clear(p.counts) }) }

func (p *FaultProxy) handle(w http.ResponseWriter, r *http.Request) {
	request := parseAPIRequest(r)
	p.locked(func() { p.counts[RequestKind{request.Verb, path.Join(request.Resource, request.Subresource)}]++ })

	if p.takeExpiry(r) && request.Verb == "watch" {
		writeStatus(w, apierrors.NewResourceExpired("the sandbox expired this watch"))
	} else if fault := p.faultFor(request); fault != nil {
		if fault.applied {
			p.relay.ServeHTTP(httptest.NewRecorder(), r)
		}
		writeStatus(w, apierrors.NewInternalError(errors.New("the sandbox failed this write")))
	} else {
		p.relay.ServeHTTP(w, r)
	}
}

// takeExpiry reports, once, that a watch has expired. A list of the same objects settles it too.
func (p *FaultProxy) takeExpiry(r *http.Request) (expired bool) {
	subject := subjectOf(r)
	p.locked(func() {
		if expired = r.Method == http.MethodGet && p.expired[subject]; expired {
			delete(p.expired, subject)
		}
	})
	return expired
}

func subjectOf(r *http.Request) string {
	query := r.URL.Query()
	return r.URL.Path + "?" + query.Get("labelSelector") + "&" + query.Get("fieldSelector")
}

func (p *FaultProxy) faultFor(request APIRequest) *writeFault {
	if !request.IsWrite() {
		return nil
	}
	// A test's predicate runs unlocked, so that it may call the proxy.
	var faults map[*writeFault]bool
	p.locked(func() { faults = maps.Clone(p.faults) })
	for fault := range faults {
		if (fault.matches == nil || fault.matches(request)) && rand.Float64() < fault.share {
			return fault
		}
	}
	return nil
}

func (p *FaultProxy) alter(request APIRequest, response *http.Response) error {
	if request.Verb != "watch" {
		return replaceBody(response, func(body []byte) []byte { return p.network.translate(request, body) })
	}
	ctx, cut := context.WithCancel(response.Request.Context())
	watch := &openWatch{subject: subjectOf(response.Request), cut: cut}
	p.locked(func() { p.watches[watch] = true })
	context.AfterFunc(ctx, func() { p.locked(func() { delete(p.watches, watch) }) })

	p.network.relayWatch(ctx, request, response, func(arrived time.Time) (due bool) {
		p.locked(func() { due = p.withheld[request.Resource] == 0 && time.Since(arrived) >= p.watchDelay })
		return due
	})
	return nil
}

func (p *FaultProxy) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

func writeStatus(w http.ResponseWriter, err *apierrors.StatusError) {
	status := err.Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	writeJSON(w, int(status.Code), status)
}

func writeJSON(w http.ResponseWriter, code int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has left
}
