package controller

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

func TestLivenessFailsOnlyWhileAPassIsStuck(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &controller{metrics: newInstruments(func() int { return 0 }, nil)}
		expect := func(when string, code int, text string) {
			t.Helper()
			answer := httptest.NewRecorder()
			c.handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/healthz", nil))
			if answer.Code != code || !strings.Contains(answer.Body.String(), text) {
				t.Errorf("%s, /healthz answers %d %q; want %d %q", when, answer.Code, answer.Body, code, text)
			}
		}

		time.Sleep(time.Hour)
		expect("with nothing to do", http.StatusOK, "ok")
		end := c.metrics.timePass(types.NamespacedName{Namespace: "default", Name: "shop"})
		time.Sleep(passTimeout)
		expect("during a pass that only waits", http.StatusOK, "ok")
		time.Sleep(stuckAfter)
		c.metrics.timePass(types.NamespacedName{Namespace: "default", Name: "cart"})()
		expect("with one worker stuck and another at work", http.StatusInternalServerError, "default/shop")
		end()
		expect("after that pass", http.StatusOK, "ok")
	})
}
