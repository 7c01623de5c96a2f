package dashboard

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
)

// TestInChromium shares one browser among its cases, since starting it costs more than they do.
func TestInChromium(t *testing.T) {
	browser := startChromium(t)
	for name, test := range map[string]func(*testing.T, tab){
		"a large fleet is searched by keyboard":      largeFleetIsSearchedByKeyboard,
		"updates arrive and spare what is typed":     updatesSpareWhatIsTyped,
		"commands change the Rollout":                commandsChangeTheRollout,
		"an answer belongs to its own question":      answerBelongsToItsQuestion,
		"a rollback names its target and a reason":   rollbackNamesItsTargetAndAReason,
		"a pending command does not block Abort":     pendingCommandDoesNotBlockAbort,
		"a command is about what was shown":          commandIsAboutWhatWasShown,
		"holds and followers show":                   holdsAndFollowersShow,
		"the feed is filtered":                       feedIsFiltered,
		"hostile text stays text":                    hostileTextStaysText,
		"empty and disconnected states say so":       emptyAndDisconnectedSaySo,
		"pages fit a phone and follow light or dark": pagesFitAndFollowTheScheme,
	} {
		t.Run(name, func(t *testing.T) {
			b := tab{t, browser}
			b.display(1280, 900, "light")
			test(t, b)
		})
	}
}

func TestTwoPeopleAtOnceInChromium(t *testing.T) {
	cluster := inMemory("prod", healthy("shop", shifted(10, time.Minute, "step 1/4"), pausedAt(1)), healthy("payroll", in("secret")))
	cluster.grant("dev", "*", "edit")
	cluster.grant("oncall", "store", "edit")
	cluster.grant("auditor", "store", "view")
	s := startShared(t, Options{recheck: 100 * time.Millisecond}, cluster)
	first, second := tab{t, startChromium(t)}, tab{t, startChromium(t)}
	first.signIn(s.url+shopPath, "dev")
	second.signIn(s.url+shopPath, "oncall")

	// Both reach for Promote. The second arrives once the next pause has an identical button in its place.
	first.click("[value=promote]")
	first.confirm("tests pass")
	first.sees("#toast .done", "promoted")
	cluster.edit("shop", func(r *v1alpha1.Rollout) { shifted(50, 0, "step 3/4")(r); pausedAt(3)(r) })
	second.sees("#steps [aria-current]", "pause until promoted")
	second.click("[value=promote]")
	second.sees("#toast .refused", "promoted by dev: tests pass")
	second.picture("second-promote")
	if status := cluster.get("shop").Status; len(status.Commands) != 1 || len(status.PauseConditions) != 1 {
		t.Errorf("want one promote and the second pause, got %+v", status)
	}

	second.click(".user button")
	second.sees("body", "You have signed out")
	second.signIn(s.url+shopPath, "auditor")
	second.sees("#view-only", "only view")
	second.counts("[name=command]", 0)
	first.later()
	first.click("[value=abort]")
	first.confirm("slow")
	second.sees("#command-log li", "aborted by dev")
	second.picture("read-only")

	second.open(s.url + "/")
	second.sees(".tiles b", "1")
	cluster.grant("auditor", "store", "")
	cluster.edit("payroll", aborted) // any change renders the page again
	second.sees(".empty", "No Rollouts that you may see")

	// A page whose session has ended goes to the provider.
	first.do(chromedp.Evaluate[chromedp.Void](`void fetch("sign-out", {method: "POST"}).then(connect)`))
	first.counts("#username", 1)
}

func largeFleetIsSearchedByKeyboard(t *testing.T, b tab) {
	cluster := inMemory("prod", append(healthyFleet(999), shop())...)
	b.open(start(t, cluster).url)
	b.sees(".pager", "1–50 of 1000")
	b.sees("a.name", "shop")

	cluster.edit("app-0987", aborted)
	b.sees("a.name", "app-0987")
	b.sees(".tiles .Degraded b", "1")

	b.click("[rel=next]")
	b.sees(".pager", "51–100 of 1000")
	b.live()
	b.shortcut("/")
	b.press("app-098")
	b.counts("a.name", 10)
	b.until(`location.search == "?q=app-098"`)
	b.press(kb.ArrowDown + kb.ArrowDown)
	b.until(`document.activeElement.textContent == "app-0980"`)

	// Focus follows the Rollout, not the position, so Enter cannot open the wrong one.
	cluster.edit("app-0985", aborted)
	b.sees("a.name", "app-0985")
	b.press(kb.Enter)
	b.sees("h1", "app-0980")
}

func updatesSpareWhatIsTyped(t *testing.T, b tab) {
	cluster := inMemory("prod", healthy("shop", shifted(10, time.Minute, "first"), pausedAt(1)))
	s := start(t, cluster)
	b.open(s.url)
	cluster.edit("shop", shifted(20, 0, "second"))
	b.sees("#feed li", "v3 10% → 20%")

	cluster.edit("shop", pausedAt(1))
	b.open(s.url + shopPath)
	b.sees("#message time", "left")
	b.sees("#steps [aria-current]", "pause 5m")
	b.do(chromedp.Focus(chromedp.CSS("[name=weight]")), chromedp.Evaluate[chromedp.Void](`document.activeElement.select()`))
	b.press("12,")
	cluster.edit("shop", shifted(40, 0, "third"))
	b.counts("#chart circle", 4)
	b.sees("#switches li", "third")
	// Chromium has drawn the newest share at 40% of a plot that is 200 pixels high.
	b.until(`Math.round([...document.querySelectorAll("#chart rect.hue3")].at(-1).getBoundingClientRect().height) == 80`)
	b.later()
	b.press("5" + kb.Enter)
	b.sees("dialog", "rev 3 · v3 gets 12.5%, rev 2 · v2 gets 87.5%")
	b.click("dialog [value=yes]")
	b.sees("#toast", "has new weights")
	if got := cluster.get("shop").Spec.Traffic; len(got) != 1 || got[0].Weight != 12.5 || got[0].Revision.StrVal != newHash {
		t.Errorf("spec.traffic is %+v, want 12.5 for the new revision", got)
	}
}

func commandsChangeTheRollout(t *testing.T, b tab) {
	cluster := inMemory("prod", shop())
	b.open(start(t, cluster).url + shopPath)
	b.sees("#guard", "0.05%")
	b.sees("#analysis", "shop-3-orders")

	b.press(kb.Tab + kb.Tab + kb.Tab + kb.Enter)
	b.sees("dialog", "goes from 50% to 100%, and becomes stable")
	b.picture("promote")
	b.confirm("tests pass")
	b.sees("#toast", "rollout shop promoted")
	b.counts("[value=promote]", 0)
	b.sees("#command-log li", "tests pass")
	b.until(`document.activeElement.matches("h1")`)

	b.click("[value=abort]")
	b.sees("dialog", "Abort the release of shop")
	b.picture("confirm")
	b.press(kb.Enter) // Cancel has the focus
	b.counts("dialog[open]", 0)
	b.later()
	b.click("[value=promote-full]")
	b.click("dialog [value=yes]")
	b.sees("#toast", "promoted in full")
	if status := cluster.get("shop").Status; status.Abort || !status.PromoteFull || len(status.PauseConditions) > 0 {
		t.Errorf("after promote, a cancelled abort and promote in full, the status is %+v", status)
	}

	cluster.edit("shop", func(r *v1alpha1.Rollout) { r.Spec.Traffic = make([]v1alpha1.TrafficTarget, 1) })
	b.sees("[value=hand-back]", "Hand back")
	for _, command := range []string{"hand-back", "abort", "retry"} {
		b.later()
		b.click("[value=" + command + "]")
		b.click("dialog [value=yes]")
		b.counts("[value="+command+"]", 0)
		b.until("!sending.size")
	}
	b.sees("#toast", "retried")
}

func answerBelongsToItsQuestion(t *testing.T, b tab) {
	cluster := inMemory("prod", shop())
	b.open(start(t, cluster).url + shopPath)
	b.click("[value=abort]")
	b.sees("dialog", "Abort the release of shop")
	// In one task, the second question is open before the browser tells that the first has closed.
	b.do(chromedp.Evaluate[chromedp.Void](`
		dialog.addEventListener("close", () => (window.closeSeen = true));
		dialog.querySelector("[autofocus]").click();
		main.querySelector("[value=promote-full]").click()`))
	b.until("window.closeSeen === true")
	b.click("dialog [value=yes]")
	b.sees("#toast", "promoted in full")
	if status := cluster.get("shop").Status; status.Abort || !status.PromoteFull {
		t.Errorf("after a cancelled abort and promote in full, the status is %+v", status)
	}
}

func rollbackNamesItsTargetAndAReason(t *testing.T, b tab) {
	cluster := inMemory("prod", healthy("shop", withPast("slow")))
	b.open(start(t, cluster).url + shopPath)
	b.sees("#releases", "by oncall@example.org: slow")
	b.sees("#command-log li", "Refused: the release is aborted")
	b.sees("[value=rollback]", "Roll back to rev 1")
	b.click("[value=rollback]")
	b.sees("dialog", "rev 1 (shop:v1) gets 100%")
	b.picture("rollback")
	b.confirm("totals are wrong")
	b.sees("#toast", "rolled back")
	b.sees("#command-log li", "totals are wrong")
	b.counts("[value=rollback]", 0)
	if stable := cluster.get("shop").Status.StableRS; stable != firstHash {
		t.Errorf("it has returned to %s", stable)
	}
}

func pendingCommandDoesNotBlockAbort(t *testing.T, b tab) {
	cluster := inMemory("prod", shop())
	cluster.unanswered = make(chan error)
	defer close(cluster.unanswered)
	b.open(start(t, cluster).url + shopPath)
	b.until(`document.body.dataset.answerTimeout > %d`, commandTimeout.Milliseconds())
	b.click("[value=promote]")
	b.confirm("tests pass")
	b.sees("#toast", "Promote: sent")
	b.sees("#pending", "promote by dev@example.org: tests pass")
	b.counts(".commands :disabled", 2)
	b.picture("pending")
	b.click("[value=set-weight]")
	b.sees("#toast", "Set was not sent")

	b.click("[value=abort]")
	b.click("dialog [value=yes]")
	b.sees("#toast .done", "aborted")
	b.counts("#pending", 0)
	cluster.unanswered <- errors.New("an abort has taken its place")
	b.sees("#toast .refused", "taken its place")
	if r := cluster.get("shop"); !r.Status.Abort || r.Spec.Traffic != nil || r.Status.Commands[0].Reason != "" {
		t.Errorf("want an abort without the promote's reason and no weights, got %+v and %+v", r.Spec.Traffic, r.Status)
	}
}

func commandIsAboutWhatWasShown(t *testing.T, b tab) {
	cluster := inMemory("prod", shop())
	b.open(start(t, cluster).url + shopPath)
	b.click("[value=abort]")
	b.sees("dialog", "rev 2 · v2 gets 100%, and rev 3 · v3 none")
	cluster.edit("shop", replaced)
	b.sees("#releases", "shop:v4")
	b.confirm("")
	b.sees("#toast .refused", "set-image by pipeline; its latest revision is now rev 4 (shop:v4)")

	// The button has only just come to mean revision 4.
	b.click("[value=abort]")
	b.sees("#toast .refused", "moved on")
	if cluster.get("shop").Status.Abort {
		t.Fatal("a newer release has been aborted")
	}
	b.later()
	b.click("[value=abort]")
	b.sees("dialog", "rev 4 (shop:v4) none")
	b.confirm("")
	b.sees("#toast .done", "aborted")
}

func holdsAndFollowersShow(t *testing.T, b tab) {
	cluster := inMemory("prod", shop(), healthy("web", shifted(10, time.Minute, "step 1/4"), follows("shop"), follows("gone"), frozen))
	b.open(start(t, cluster).url + shopPath)
	b.sees("#followers", "rev 3 · v3 10%")
	b.click("#followers a")
	b.sees("#leaders", "rev 3 · v3 50%")
	b.sees("#leaders", "gone not found")
	b.sees("#freeze", "year-end: stocktaking")
	b.live()
	b.picture("frozen")
	b.click("[value=pass-freeze]")
	b.sees("dialog", "goes from 10% to 50%, and waits there for a promote")
	b.click("dialog [value=yes]")
	b.until(`dialog.open && !sending.size && document.activeElement == dialogReason`)
	b.confirm("the totals are wrong")
	b.sees("#freeze-pass", "by admin: the totals are wrong")
}

func feedIsFiltered(t *testing.T, b tab) {
	cluster := inMemory("prod", shop(), healthy("cart", in("other"), shifted(10, time.Hour, "step 1/4"), aborted, caused(v1alpha1.ByPerson, "oncall", "slow")))
	s := start(t, cluster)
	b.open(s.url)
	b.click("#feed header a")
	b.sees("h1", "Traffic switches")
	b.live()
	b.counts("#feed li", 6)
	b.click("[name=user]")
	b.press("oncall")
	b.counts("#feed li", 1)
	b.until(`location.search == "?user=oncall"`)

	from := ago(30 * time.Minute).UTC().Format("2006-01-02T15:04:05.000Z")
	b.open(s.url + "/switches?from=" + from)
	b.counts("#feed li", 3)
	b.do(chromedp.Focus(chromedp.CSS("[name=namespace]")))
	b.press("s")
	b.counts("#feed li", 2)
	b.until(`new URLSearchParams(location.search).get("from").startsWith(%q)`, from[:19])
}

func hostileTextStaysText(t *testing.T, b tab) {
	const text = `"'><img id=planted src=x></title></svg>{{.}}`
	const shown = text + "\n\nevent: x\rdata: y"
	cluster := inMemory(text)
	s := start(t, cluster)
	b.open(s.url)
	cluster.add(healthy("shop", shifted(50, 0, shown), caused(v1alpha1.ByPerson, shown, shown), withPast(shown), guarded, func(r *v1alpha1.Rollout) {
		r.Status.Command = &v1alpha1.Command{Verb: shown, User: shown, Reason: shown}
		r.Spec.Template.Spec.Containers[0].Image = shown
		r.Status.Message, r.Status.Traffic[1].Version, r.Status.Guard.Message, r.Status.AnalysisRuns[0].Message = shown, shown, shown, shown
	}))
	b.sees(".fleet .message", text)
	b.sees("#feed", "data: y")
	b.shortcut("/")
	b.press(text + "?")
	b.sees(".empty", text+"?")
	b.counts("#planted", 0)

	b.open(s.url + "/" + newRollout(text, shop()).Path())
	for _, part := range []string{".crumbs", "#message", "#chart", "#revisions", "#switches", "#guard", "#analysis", "#releases", "#command-log", "#pending"} {
		b.sees(part, text)
	}
	b.counts("#planted", 0)
}

func emptyAndDisconnectedSaySo(t *testing.T, b tab) {
	const badges = `[...document.querySelectorAll(".link")].filter(e => e.checkVisibility()).map(e => e.textContent).join()`
	cluster := inMemory("prod")
	s := start(t, cluster)
	b.open(s.url)
	b.sees(".empty", "No Rollouts yet")
	b.until(badges + ` == "Live"`)

	cluster.fail(errors.New("connection refused"))
	b.sees(".notice", "connection refused")
	b.sees(".empty", "Not every cluster has answered")
	b.until(badges + ` == ""`)

	s.stop()
	b.sees("#lost", "out of date")
	b.until(badges + ` == "Disconnected"`)
	b.picture("disconnected")

	address, token, _ := strings.Cut(strings.TrimPrefix(s.url, "http://"), "/")
	s = startOn(t, listen(t, address), Options{Token: token}, inMemory("prod", shop()))
	b.sees("a.name", "shop")
	b.until(`!document.querySelector("#lost").checkVisibility()`)

	b.open(s.url + shopPath)
	s.stop()
	b.until(`[...main.querySelectorAll("button:enabled")].map(b => b.value).join() == "abort"`)
}

func pagesFitAndFollowTheScheme(t *testing.T, b tab) {
	long := healthy(strings.Repeat("recommendations", 4))
	for i := range 19 {
		shifted(float64(i+1)*5, time.Duration(40-2*i)*time.Minute, "spec.traffic")(long)
	}
	staging := inMemory("staging", healthy("cart"))
	past := healthy("past", withPast("the totals in the cart are wrong"), shifted(10, time.Hour, "step 1/4"),
		shifted(50, 20*time.Minute, "step 3/4"), caused(v1alpha1.ByPerson, "system:serviceaccount:delivery:pipeline", "tests pass"),
		aborted, caused(v1alpha1.ByGuard, "", "revision 3 failed 6.1% of its requests, and stable 0.1%"))
	s := start(t, inMemory("prod", shop(), long, past, healthy("search", shifted(10, time.Hour, "step 1/4"), aborted), healthy("cart"),
		healthy("web", shifted(10, time.Minute, "step 1/4"), follows("shop"), frozen),
		healthy("login", heldFor(v1alpha1.ReasonTryingRoute, "trying the change of spec.ingress.hosts: Skipper http://10.2.0.7:9911 does not show its twin"))), staging)
	s.await("/", "staging / store")
	staging.fail(errors.New("connection refused"))
	s.await("/", "connection refused", ">shop<")

	for name, path := range map[string]string{"fleet": "/", "switches": "/switches", "held": "/rollouts/prod/store/web", "rollout": shopPath, "past": "/rollouts/prod/store/past", "long": "/rollouts/prod/store/" + long.Name} {
		b.open(s.url + path)
		for _, screen := range []struct {
			name, scheme  string
			width, height int64
		}{{"light", "light", 1280, 900}, {"dark", "dark", 1280, 900}, {"phone", "light", 360, 1500}} {
			b.display(screen.width, screen.height, screen.scheme)
			b.until(`innerWidth == %d && document.documentElement.scrollWidth <= innerWidth`, screen.width)
			b.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128 == %t`, screen.scheme == "dark")
			b.until(`![...document.querySelectorAll(".swatch")].some(e => e.getBoundingClientRect().right > e.closest("td, .card").getBoundingClientRect().right)`)
			b.picture(name + "-" + screen.name)
		}
	}
}
