package notify

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
)

// A Workflows webhook takes Adaptive Cards. Go's libraries for them offer only TextBlocks and FactSets, whose text is Markdown.
type (
	teamsMessage struct {
		Type        string       `json:"type"`
		Attachments []attachment `json:"attachments"`
	}
	attachment struct {
		ContentType string `json:"contentType"`
		Content     card   `json:"content"`
	}
	card struct {
		Schema  string          `json:"$schema"`
		Type    string          `json:"type"`
		Version string          `json:"version"`
		Body    []richTextBlock `json:"body"`
	}
	richTextBlock struct {
		Type    string    `json:"type"`
		Inlines []textRun `json:"inlines"`
	}
	textRun struct {
		Type   string `json:"type"`
		Text   string `json:"text"`
		Weight string `json:"weight"`
	}
)

// sendToTeams puts all text into TextRuns, which have no Markdown. A mention would need an entity, which the card never has.
func sendToTeams(ctx context.Context, to endpoint, m *message) error {
	bold := func(text string) textRun { return textRun{"TextRun", text, "Bolder"} }
	line := func(runs ...textRun) richTextBlock { return richTextBlock{"RichTextBlock", runs} }
	lines := []richTextBlock{line(bold(titleOf(m.Notification)))}
	for _, f := range factsOf(m.Notification) {
		// They do have the functions {{DATE(...)}} and {{TIME(...)}}. An invisible word joiner keeps those from being recognised.
		lines = append(lines, line(bold(f.label+": "), textRun{"TextRun", strings.ReplaceAll(f.text, "{{", "{\u2060{\u2060"), "Default"}))
	}
	body, err := json.Marshal(teamsMessage{"message", []attachment{{
		"application/vnd.microsoft.card.adaptive", card{"http://adaptivecards.io/schemas/adaptive-card.json", "AdaptiveCard", "1.2", lines},
	}}})
	if err != nil {
		return err
	}
	return to.post(ctx, body, http.Header{})
}
