package notify

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

var errSigningKey = errors.New("put a key in base64, such as `openssl rand -base64 32` prints, under its key " + signingKey)

// sendToWebhook follows Standard Webhooks: a retry has the same id, and is signed anew with its own time.
func sendToWebhook(ctx context.Context, to endpoint, m *message) error {
	signer, err := standardwebhooks.NewWebhook(to.signingKey)
	if err != nil {
		return errSigningKey
	}
	body, err := json.Marshal(m.Notification)
	if err != nil {
		return err
	}
	now := time.Now()
	signature, err := signer.Sign(m.id, now, body)
	if err != nil {
		return err
	}
	header := http.Header{}
	header.Set(standardwebhooks.HeaderWebhookID, m.id)
	header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return to.post(ctx, body, header)
}
