package events

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ballast-rollouts/ballast/core/event"
)

func TestABacklogArrivesOnceAndInOrderThroughFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		tries, stored := map[string]int{}, map[types.UID][]string{}
		sender := NewSender(func(_ context.Context, e *corev1.Event) error {
			mu.Lock()
			defer mu.Unlock()
			switch tries[e.Name]++; {
			case e.InvolvedObject.UID == "refused":
				return apierrors.NewForbidden(schema.GroupResource{}, e.Name, errors.New("the namespace is being deleted"))
			case tries[e.Name] == 1:
				return apierrors.NewTooManyRequests("busy", 1)
			case tries[e.Name] == 2:
				stored[e.InvolvedObject.UID] = append(stored[e.InvolvedObject.UID], e.Message)
				return errors.New("the reply is lost")
			}
			return apierrors.NewAlreadyExists(schema.GroupResource{}, e.Name)
		}, 4, slog.New(slog.DiscardHandler))

		want := []string{"first", "second", "third"}
		for _, message := range want {
			for i := range 2000 {
				sender.Send(&corev1.ObjectReference{UID: types.UID(fmt.Sprint(i))}, event.Normal("Test", "%s", message))
			}
		}
		sender.Send(&corev1.ObjectReference{UID: "refused"}, event.Normal("Test", "in vain"))
		sender.Close()
		sender.Run(t.Context())

		if len(stored) != 2000 || sender.Lost() != 1 {
			t.Errorf("%d objects have events, and %d are lost", len(stored), sender.Lost())
		}
		for uid, got := range stored {
			if !slices.Equal(got, want) {
				t.Fatalf("object %s has %v", uid, got)
			}
		}
	})
}
