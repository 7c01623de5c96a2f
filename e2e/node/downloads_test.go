package node

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

const (
	// With about 30 in flight, every pod that takes requests has some.
	downloadInterval = 200 * time.Millisecond
	downloadTimeout  = 30 * time.Second
)

// download is how one slow download went. It began when its headers arrived.
type download struct {
	pod          string
	began, ended time.Time
	err          error
}

// startDownloads keeps starting downloads through each Skipper. It returns once the first have ended, so
// that some are at every stage. stop waits for those in flight and returns them all.
func (s shop) startDownloads(t *testing.T) (stop func() []download) {
	ctx, cancel := context.WithCancel(t.Context())
	var (
		running sync.WaitGroup
		mu      sync.Mutex
		ended   []download
	)
	running.Go(func() {
		wait.Until(func() {
			for _, skipper := range s.skippers {
				running.Go(func() {
					d := s.download(skipper)
					mu.Lock()
					defer mu.Unlock()
					ended = append(ended, d)
				})
			}
		}, downloadInterval, ctx.Done())
	})
	eventually(t, func(context.Context) error {
		mu.Lock()
		defer mu.Unlock()
		if len(ended) == 0 {
			return errors.New("no download has ended")
		}
		return nil
	})
	return func() []download {
		cancel()
		running.Wait()
		return ended
	}
}

func (s shop) download(skipper string) download {
	ctx, cancel := context.WithTimeout(context.Background(), downloadTimeout)
	defer cancel()
	response, err := s.get(ctx, skipper+"/download")
	if err != nil {
		return download{err: err}
	}
	defer func() { _ = response.Body.Close() }()
	began := time.Now()
	content, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Equal(content, downloadContent) {
		err = errors.New("the content differs")
	}
	return download{pod: response.Header.Get(sandbox.HeaderPod), began: began, ended: time.Now(), err: err}
}

// expectWhole fails for a broken download, and counts those that were under way when their pod was told to stop.
func (s shop) expectWhole(t *testing.T, downloads []download) (acrossStop int) {
	t.Helper()
	var broken []download
	for _, d := range downloads {
		if d.err != nil {
			broken = append(broken, d)
		} else if stop, stopped := s.stops.of(d.pod); stopped && d.began.Before(stop) && d.ended.After(stop.Add(time.Second)) {
			acrossStop++
		}
	}
	t.Logf("%d downloads, %d broken, %d whole across their pod's stop", len(downloads), len(broken), acrossStop)
	if len(broken) > 0 {
		t.Errorf("%d downloads broke; the first, from pod %q: %v", len(broken), broken[0].pod, broken[0].err)
	}
	return acrossStop
}
