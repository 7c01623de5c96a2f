package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/ballast-rollouts/ballast/core/v1alpha1"
	"github.com/ballast-rollouts/ballast/e2e/sandbox"
)

// frame is the release at one moment.
type frame struct {
	status v1alpha1.RolloutStatus
	shares []share
	total  sandbox.Tally
}

// share is one version's part of the requests, in percent.
type share struct {
	version                   string
	desired, actual, observed float64
	pods                      int32
}

func newFrame(status v1alpha1.RolloutStatus, lately, total sandbox.Tally) frame {
	f := frame{status: status, total: total}
	for _, revision := range status.Traffic {
		s := share{revision.Version, revision.DesiredWeight, revision.Weight, lately.Share(revision.Version), revision.ReadyReplicas}
		if s != (share{version: s.version}) {
			f.shares = append(f.shares, s)
		}
	}
	return f
}

func (f frame) share(version string) share {
	if i := slices.IndexFunc(f.shares, func(s share) bool { return s.version == version }); i >= 0 {
		return f.shares[i]
	}
	return share{}
}

// screen shows frames: redrawn in place on a terminal, and as a line now and then in a pipe.
type screen struct {
	out      *os.File
	terminal bool
	started  time.Time
	// drawn counts the lines that the next frame replaces.
	drawn int
	// weights and printedAt describe the last line in a pipe.
	weights   string
	printedAt time.Time
}

const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"

	barWidth = 30
)

func newScreen(out *os.File) *screen {
	return &screen{out: out, terminal: term.IsTerminal(int(out.Fd())) && os.Getenv("TERM") != "dumb", started: time.Now()}
}

func (s *screen) print(text string) {
	_, _ = s.out.WriteString(text)
}

func (s *screen) styled(style, text string) string {
	if !s.terminal || os.Getenv("NO_COLOR") != "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// say prints a line that stays, below the last frame.
func (s *screen) say(text string) {
	s.drawn = 0
	s.print(text + "\n")
}

func (s *screen) chapter(title string) {
	s.say("\n" + s.styled(bold, title))
}

// show prints a frame. In a pipe it skips most, but never an important one.
func (s *screen) show(f frame, important bool) {
	if s.terminal {
		s.draw(f)
		return
	}
	var weights, line string
	for _, v := range f.shares {
		if v.desired+v.actual+v.observed > 0 {
			weights += fmt.Sprint(v.version, v.desired, v.actual)
			line += fmt.Sprintf(" | %s desired %3.0f%% actual %3.0f%% observed %3.0f%%", v.version, v.desired, v.actual, v.observed)
		}
	}
	if important || weights != s.weights || time.Since(s.printedAt) >= 2*time.Second {
		s.weights, s.printedAt = weights, time.Now()
		s.print(fmt.Sprintf("%3.0fs %-11s%s\n", time.Since(s.started).Seconds(), f.status.Phase, line))
	}
}

func (s *screen) draw(f frame) {
	lines := []string{s.styled(faint, "  version  pods  desired  actual  observed")}
	for _, v := range f.shares {
		colour := green
		if v.version == faulty {
			colour = red
		} else if v.actual < 100 {
			colour = yellow
		}
		filled := int(math.Round(v.observed / 100 * barWidth))
		lines = append(lines, fmt.Sprintf("  %-7s  %4d  %6.0f%%  %5.0f%%  %7.0f%%  %s%s", v.version, v.pods, v.desired, v.actual, v.observed,
			s.styled(colour, strings.Repeat("█", filled)), s.styled(faint, strings.Repeat("·", barWidth-filled))))
	}
	lines = append(lines, "  "+s.styled(bold, string(f.status.Phase))+" "+s.shortened(f.status.Message, len(f.status.Phase)+3),
		s.styled(faint, fmt.Sprintf("  %.0f s, %d requests, %d failed", time.Since(s.started).Seconds(), f.total.Total, f.total.Failed)))

	// Wrapping is off meanwhile, so that each line takes one row and the next frame knows how far to go up.
	const noWrap, wrap, clearBelow = "\x1b[?7l", "\x1b[?7h", "\x1b[J"
	s.print(noWrap + strings.Repeat("\x1b[A", s.drawn) + "\r" + clearBelow + strings.Join(lines, "\n") + "\n" + wrap)
	s.drawn = len(lines)
}

// shortened cuts text to the rest of a row.
func (s *screen) shortened(text string, used int) string {
	width, _, _ := term.GetSize(int(s.out.Fd()))
	if letters, room := []rune(text), width-used; room > 0 && len(letters) > room {
		return string(letters[:room-1]) + "…"
	}
	return text
}
