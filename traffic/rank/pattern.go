package rank

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode"

	"k8s.io/utils/lru"
)

// Anyone may write a route, and one without a host meets every Rollout. So all work on them is bounded. Beyond a bound,
// expressions count as crossing, which is the safe answer.
const (
	// maxSteps is for one pair of expressions, and maxSize for their programs.
	maxSteps = 1_000_000
	maxSize  = 20_000
	// maxEffort is for one namespace's hand-written routes, or for its Rollouts', in one judgement.
	maxEffort = 20 * maxSteps
)

// effort is the work spent on some routes. It counts what the cache spares too, so that each pass comes to the same verdict.
// A nil one has no bound.
type effort struct {
	steps   int
	charged map[pairKey]bool
}

// spend reports whether there was any left.
func (e *effort) spend(steps int) bool {
	if e == nil {
		return true
	}
	left := e.steps < maxEffort
	e.steps += steps
	return left
}

func newEffort() *effort { return &effort{charged: map[pairKey]bool{}} }

// payer returns the effort that a comparison counts against, so that one namespace's routes use up no more than they must of another's.
func payer(a, b *Claim) *effort {
	switch {
	case a.abroad == nil || a.effort == b.effort:
		return a.effort
	case b.abroad == nil:
		return b.effort
	}
	return a.abroad
}

type pairKey [sha256.Size]byte

type comparison struct {
	relation relation
	steps    int
}

// comparisons spares every pass those of the one before.
var comparisons = lru.New(4096)

// size is about the number of instructions and letters that an expression compiles to.
func size(re *syntax.Regexp) int {
	n := 1 + len(re.Rune)
	for _, sub := range re.Sub {
		n += size(sub) * max(1, re.Min, re.Max)
	}
	return n
}

// outline compiles a pattern with * for each counted repetition. It fits all that the pattern does, and is no larger than its text.
func outline(pattern string) (*syntax.Prog, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	for todo := []*syntax.Regexp{parsed}; len(todo) > 0; todo = append(todo[1:], todo[0].Sub...) {
		if todo[0].Op == syntax.OpRepeat {
			todo[0].Op = syntax.OpStar
		}
	}
	return syntax.Compile(parsed.Simplify())
}

// literalPrefix returns the text with which every match begins. open says that nothing else is asked for.
func literalPrefix(program *syntax.Prog) (prefix string, open bool) {
	var runes []rune
	anchored := false
	for inst := program.Inst[program.Start]; ; inst = program.Inst[inst.Out] {
		switch {
		case inst.Op == syntax.InstNop || inst.Op == syntax.InstCapture:
		case inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg) == syntax.EmptyBeginText && len(runes) == 0:
			anchored = true
		case inst.Op == syntax.InstRune1 && anchored:
			runes = append(runes, inst.Rune[0])
		default:
			return string(runes), inst.Op == syntax.InstMatch
		}
	}
}

// comparePatterns relates the texts that match all of a to those that match all of b. Every pattern parses.
func (e *effort) comparePatterns(a, b []string) relation {
	if slices.Equal(a, b) {
		return same
	}
	key := pairKey(sha256.Sum256(fmt.Appendf(nil, "%q%q", a, b)))
	if !e.spend(0) && !e.charged[key] {
		return crossing
	}
	known, ok := comparisons.Get(key)
	if !ok {
		known = compareAnew(a, b)
		comparisons.Add(key, known)
	}
	found := known.(comparison)
	if e != nil && !e.charged[key] {
		e.charged[key] = e.spend(found.steps)
	}
	return found.relation
}

// matchAny reports whether one of some texts matches all of some patterns, unless that is too much work to know.
func (e *effort) matchAny(patterns []string, texts ...string) (fits, known bool) {
	const stepsToCompile = 10
	texts = slices.Clone(texts)
	for _, pattern := range patterns {
		if !e.spend(len(pattern)) {
			return false, false
		}
		parsed, _ := syntax.Parse(pattern, syntax.Perl)
		if n := size(parsed); n > maxSize || !e.spend(n*(stepsToCompile+len(texts))) {
			return false, false
		}
		re := regexp.MustCompile(pattern)
		texts = slices.DeleteFunc(texts, func(text string) bool { return !re.MatchString(text) })
	}
	return len(texts) > 0, true
}

func compareAnew(a, b []string) comparison {
	var programs []*syntax.Prog
	total := 0
	for _, pattern := range slices.Concat(a, b) {
		parsed, _ := syntax.Parse(pattern, syntax.Perl)
		if total += size(parsed); total > maxSize {
			return comparison{crossing, maxSteps}
		}
		program, _ := syntax.Compile(parsed.Simplify())
		programs = append(programs, program)
	}
	return explore(programs, len(a))
}

// explore runs the programs side by side on all texts at once, by visiting each state that some text leaves them in.
// The first n are one side's.
func explore(programs []*syntax.Prog, n int) comparison {
	type state struct {
		last rune
		runs []run
	}
	var found relation
	letters, steps := alphabet(programs), 0
	queue, seen := []state{{-1, make([]run, len(programs))}}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, letter := range letters {
			next := state{' ', make([]run, len(programs))}
			if syntax.IsWordChar(letter) {
				next.last = 'a'
			}
			for i, program := range programs {
				next.runs[i] = queue[0].runs[i].step(program, queue[0].last, letter)
				steps += len(program.Inst)
			}
			if steps > maxSteps {
				return comparison{crossing, steps}
			}
			if letter == endOfText {
				fails := func(r run) bool { return !r.Matched }
				found |= relationOf(!slices.ContainsFunc(next.runs[:n], fails), !slices.ContainsFunc(next.runs[n:], fails))
			} else if key := fmt.Sprint(next.last, next.runs); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	return comparison{found, steps}
}

const endOfText = -1

// alphabet has a letter for each range that the programs cannot tell apart. It leaves out the line break.
func alphabet(programs []*syntax.Prog) []rune {
	letters := []rune{endOfText, ' ', '0', 'A', '_', 'a', ':', '[', '`', '{'}
	for _, program := range programs {
		for _, inst := range program.Inst {
			for _, r := range inst.Rune {
				letters = append(letters, r, r+1, unicode.SimpleFold(r))
			}
		}
	}
	slices.Sort(letters)
	return slices.DeleteFunc(slices.Compact(letters), func(r rune) bool { return r == '\n' || r > unicode.MaxRune })
}

// run is where a program stands after some text.
type run struct {
	Matched bool
	Threads []uint32
}

func (r run) step(program *syntax.Prog, last, letter rune) (next run) {
	if r.Matched {
		return r
	}
	visited := make([]bool, len(program.Inst))
	// A match may begin anywhere.
	for todo := append(slices.Clone(r.Threads), uint32(program.Start)); len(todo) > 0; todo = todo[1:] {
		inst := &program.Inst[todo[0]]
		if visited[todo[0]] {
			continue
		}
		switch visited[todo[0]] = true; inst.Op {
		case syntax.InstMatch:
			return run{Matched: true}
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^syntax.EmptyOpContext(last, letter) == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if letter != endOfText && inst.MatchRune(letter) {
				next.Threads = append(next.Threads, inst.Out)
			}
		}
	}
	slices.Sort(next.Threads)
	next.Threads = slices.Compact(next.Threads)
	return next
}
