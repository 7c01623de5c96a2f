package dashboard

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ballast-rollouts/ballast/e2e/sandbox/oidcprovider"
)

// tab drives one page of a headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func startChromium(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stopAllocator)
	ctx, stop := chromedp.NewContext(ctx)
	t.Cleanup(stop)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return ctx
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) open(url string) {
	b.t.Helper()
	b.do(chromedp.Navigate(url))
	b.live()
}

// live waits for the page's stream, and stops the clock by which the page judges how long a button has been there.
func (b tab) live() {
	b.t.Helper()
	b.until(`document.body.dataset.link == "live"`)
	b.do(chromedp.Evaluate[chromedp.Void](`window.testTime = 0; void (performance.now = () => testTime)`))
}

// later gives the user time to read the page.
func (b tab) later() {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](`void (testTime += reactionTime)`))
}

func (b tab) signIn(url, user string) {
	b.t.Helper()
	b.display(1280, 900, "light")
	b.do(chromedp.Navigate(url))
	b.click("#username")
	b.press(user + kb.Tab + oidcprovider.Password + kb.Enter)
	b.sees(".user", user+"@example.com")
	b.live()
}

// confirm answers the open question with a reason and Enter.
func (b tab) confirm(reason string) {
	b.t.Helper()
	b.click("dialog[open] input")
	b.press(reason)
	b.shortcut(kb.Enter)
}

func (b tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// shortcut presses a key that a page may keep from being typed. press would type it regardless.
func (b tab) shortcut(key string) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: kb.Keys[[]rune(key)[0]].Key, Text: key}); err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// until waits for a JavaScript expression to be true. One that throws, or meets a navigation, is not true yet.
func (b tab) until(format string, args ...any) {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	err := wait.PollUntilContextTimeout(b.ctx, 30*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		holds, _ := chromedp.Run(ctx, chromedp.Evaluate[bool](expression))
		return holds, nil
	})
	if err != nil {
		ctx, cancel := context.WithTimeout(b.ctx, patience)
		defer cancel()
		text, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("document.body.innerText"))
		b.t.Fatalf("never true: %s\nThe page says:\n%s", expression, text)
	}
}

// sees waits for the first element that a selector finds to be visible and hold a text.
func (b tab) sees(selector, text string) {
	b.t.Helper()
	b.until(`(e => e.checkVisibility() && e.textContent.includes(%q))(document.querySelector(%q))`, text, selector)
}

func (b tab) counts(selector string, count int) {
	b.t.Helper()
	b.until(`document.querySelectorAll(%q).length == %d`, selector, count)
}

func (b tab) display(width, height int64, scheme string) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
		b.t.Fatal(err)
	}
}

// picture saves a screenshot if BALLAST_SCREENSHOTS names a folder.
func (b tab) picture(name string) {
	b.t.Helper()
	dir := os.Getenv("BALLAST_SCREENSHOTS")
	if dir == "" {
		return
	}
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, name+".png"), png, 0o644)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
