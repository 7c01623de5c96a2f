package dashboard

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// BenchmarkLargeFleet has 10,000 Rollouts with a full history in 500 namespaces, of which 50 change each second, and
// 50 open pages of 25 people who have signed in. The cluster is in memory, and the pages are HTTP clients in this process.
func BenchmarkLargeFleet(b *testing.B) {
	const size, namespaces, pages, people = 10_000, 500, 50, 25
	rollouts := healthyFleet(size)
	for i, r := range rollouts {
		r.Namespace = fmt.Sprint("team-", i%namespaces)
		withPast("a reason")(r)
		for n := range 19 {
			shifted(float64(n+1), time.Duration(20-n)*time.Hour+time.Duration(i*7919%size)*time.Second/4, "step 1/4")(r)
		}
		if i%10 == 0 {
			r.Status.History[i/10%20].Cause = "abort"
		}
	}
	watch.DefaultChanSize = 10_000 // a store that falls behind shows in the figures
	cluster := inMemory("prod", rollouts...)
	s := startShared(b, Options{}, cluster)
	var users []site
	for i := range people {
		// Most may see all. For the others, each namespace is reviewed.
		name, namespace := fmt.Sprint("user", i), "*"
		if i%5 == 4 {
			namespace = "team-0"
		}
		cluster.grant(name, namespace, "edit")
		users = append(users, s.as(name))
		users[i].await("/", ">app-0000<")
	}

	ctx, stop := context.WithCancel(b.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	paths := []string{"/", "/", "/?q=app-0", "/switches?cause=abort", "/rollouts/prod/team-0/app-0000"}
	shown := make(chan struct{}, pages)
	for i := range pages {
		updates := users[i%people].updates(ctx, paths[(i+i/people)%len(paths)])
		running.Go(func() {
			for n := 0; updates.Scan(); {
				if bytes.Contains(updates.Bytes(), fmt.Appendf(nil, "switch %d.", n)) {
					shown <- struct{}{}
					n++
				}
			}
		})
	}
	running.Go(func() {
		for i, tick := 0, time.Tick(time.Second/50); ctx.Err() == nil; i++ {
			<-tick
			cluster.edit(rollouts[1+i%(size-1)].Name, func(r *v1alpha1.Rollout) { r.Status.ReadyReplicas++ })
		}
	})

	var loads, switches []time.Duration
	for n := 0; b.Loop(); n++ {
		began := time.Now()
		cluster.edit("app-0000", func(r *v1alpha1.Rollout) {
			r.Status.History = r.Status.History[1:]
			shifted(float64(n%100), 0, "abort")(r)
			caused(v1alpha1.ByPerson, "oncall", fmt.Sprintf("switch %d.", n))(r)
		})
		for range pages {
			select {
			case <-shown:
			case <-time.After(patience):
				b.Fatal("a page has not shown the switch")
			}
		}
		switches = append(switches, time.Since(began))
		for _, path := range paths[1:] {
			began := time.Now()
			if status, _, _ := users[n%people].request(path, nil, nil); status != http.StatusOK {
				b.Fatalf("%s answered %d", path, status)
			}
			loads = append(loads, time.Since(began))
		}
	}
	for name, times := range map[string][]time.Duration{"load": loads, "switch": switches} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-median-ms")
		b.ReportMetric(times[len(times)-1].Seconds()*1000, name+"-max-ms")
	}
}

// lines reads a page's stream, and opens it again when the server asks for that.
type lines struct {
	*bufio.Scanner
	open func() *bufio.Scanner
}

func (l *lines) Scan() bool {
	if l.Scanner != nil && l.Text() == "event: renew" {
		l.Scanner = l.open()
	}
	return l.Scanner != nil && l.Scanner.Scan()
}

func (s site) updates(ctx context.Context, path string) *lines {
	open := func() *bufio.Scanner {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"/live"+path, nil)
		response, err := s.client.Do(request) //nolint:bodyclose // it ends with ctx
		if err != nil {
			return nil
		}
		scanner := bufio.NewScanner(response.Body)
		scanner.Buffer(nil, 1<<20)
		return scanner
	}
	return &lines{open(), open}
}
