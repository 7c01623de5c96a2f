package analysis

import (
	"fmt"
	"net/http/httptest"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/ballast-rollouts/ballast/controller/internal/outbound"
)

// BenchmarkPeakMemory takes all measurements of some Rollouts at once, as a controller does when it starts.
func BenchmarkPeakMemory(b *testing.B) {
	// Small objects take the most memory for their length.
	list := func(item string) string { return "[" + strings.Repeat(item+",", 929<<10/(len(item)+1)) + item + "]" }
	objects, nested := list(`{"a":1}`), list(strings.Repeat(`{"":`, 100)+"0"+strings.Repeat("}", 100))
	const web = `provider: {web: {url: URL}}, successCondition: `
	for _, c := range []struct {
		name              string
		rollouts, metrics int
		reply, fields     string
		want              string
	}{
		{"web", 1, 30, objects, web + `"len(result) > 0"`, "Successful"},
		{"prometheus", 1, 30, `{"status":"success","data":{"resultType":"vector","result":` + list(`{"metric":{"a":""},"value":[1,"1"]}`) + `}}`,
			`provider: {prometheus: {address: URL, query: up}}`, "Successful"},
		{"oauth2", 1, 30, `{"access_token":"t0ken","more":` + objects + `}`,
			`provider: {web: {url: URL, jsonPath: "{$.access_token}", authentication: {oauth2: {tokenUrl: URL, clientId: me, clientSecret: s3cret}}}}`, "Successful"},
		{"condition", 1, 1, list("0"), web + `"len(concat(result` + strings.Repeat(", result", 50) + `)) > 0"`, "Error"},
		{"full", 16, 8, nested, web + `"len(concat(result, result)) > 0"`, "Error"},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := httptest.NewServer(withJSONType(reply(c.reply)))
			defer s.Close()
			p, err := newProviders(&rest.Config{Host: s.URL}, outbound.Options{AllowLoopback: true}, Shared{})
			if err != nil {
				b.Fatal(err)
			}
			task := taskOf(b, strings.ReplaceAll(c.fields, "URL", fmt.Sprintf("%q", s.URL)))
			defer watchMemory(b)()
			for b.Loop() {
				var all sync.WaitGroup
				for i := range c.rollouts * c.metrics {
					all.Go(func() {
						if got := p.measure(b.Context(), runOf(fmt.Sprint(i/c.metrics)), task); string(got.Phase) != c.want {
							b.Errorf("got %s (%s), want %s", got.Phase, got.Message, c.want)
						}
					})
				}
				all.Wait()
			}
		})
	}
}

// watchMemory reports the most that the process has held of the system's memory, garbage included.
func watchMemory(b *testing.B) (report func()) {
	debug.FreeOSMemory()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	stop, result := make(chan struct{}), make(chan uint64)
	go func() {
		var peak uint64
		for tick := time.Tick(time.Millisecond); ; {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-tick:
			case <-stop:
				result <- peak
				return
			}
		}
	}()
	return func() {
		close(stop)
		b.ReportMetric(float64(<-result>>20), "peak-MiB")
	}
}
