package notify

import (
	"context"
	"errors"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"
)

// sendToSlack puts users' text into plain_text, where Slack finds no markup, link or mention.
func sendToSlack(ctx context.Context, to endpoint, m *message) error {
	title := slackutilsx.EscapeMessage(titleOf(m.Notification))
	section := func(text slack.TextBlockObject) slack.Block { return slack.NewSectionBlock(&text, nil, nil) }
	blocks := []slack.Block{section(slack.TextBlockObject{Type: slack.MarkdownType, Text: "*" + title + "*", Verbatim: true})}
	for _, f := range factsOf(m.Notification) {
		blocks = append(blocks, section(slack.TextBlockObject{Type: slack.PlainTextType, Text: f.label + ": " + slackutilsx.EscapeMessage(f.text), Emoji: new(false)}))
	}
	err := slack.PostWebhookCustomHTTPContext(ctx, to.address, to.client, &slack.WebhookMessage{
		Text: title, Blocks: &slack.Blocks{BlockSet: blocks}, UnfurlLinks: new(false), UnfurlMedia: new(false),
	})
	if _, other2xx := errors.AsType[slack.StatusCodeError](err); other2xx { // the client lets no other status through
		return nil
	}
	return err
}
