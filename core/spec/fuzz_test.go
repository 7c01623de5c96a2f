package spec

import (
	"strconv"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
)

func FuzzPauseIsExactOrRefused(f *testing.F) {
	for _, text := range []string{"30", "1h30m", "500ms", "1d", "-5s", "9223372037", "+0"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		duration, err := parsePause(intstr.FromString(text))
		if err != nil {
			return
		}
		if seconds, err := strconv.ParseInt(text, 10, 64); duration < 0 || err == nil && int64(duration/time.Second) != seconds {
			t.Errorf("%q was read as %s", text, duration)
		}
		if again, err := parsePause(intstr.FromString(duration.String())); again != duration {
			t.Errorf("%q was read as %s, and that as %s (%v)", text, duration, again, err)
		}
	})
}
