package rank

import (
	"regexp"
	"slices"
	"strings"
)

// relation says how the requests of one route lie to those of another: which of these three sets have a member.
type relation uint8

const (
	inBoth relation = 1 << iota
	onlyInFirst
	onlyInSecond

	disjoint relation = 0
	same              = inBoth
	inside            = inBoth | onlyInSecond
	around            = inBoth | onlyInFirst
	crossing          = inBoth | onlyInFirst | onlyInSecond
)

func relationOf(inFirst, inSecond bool) relation {
	switch {
	case inFirst && inSecond:
		return inBoth
	case inFirst:
		return onlyInFirst
	case inSecond:
		return onlyInSecond
	}
	return disjoint
}

// within reports whether the second has all the requests of the first.
func (r relation) within() bool { return r == same || r == inside }

// relate compares two claims on the hosts that they share. Chance makes no route narrower.
func relate(a, b *Claim) relation {
	if !strings.HasPrefix(a.prefix, b.prefix) && !strings.HasPrefix(b.prefix, a.prefix) ||
		a.Class != b.Class && a.Class != "" && b.Class != "" ||
		a.to <= b.from || b.to <= a.from || spares(a, b) || spares(b, a) {
		return disjoint
	}
	shared := sharedHosts(a, b)
	if len(shared) == 0 {
		return disjoint
	}
	found := same
	if wideA, wideB := a.isWildcard(shared[0]), b.isWildcard(shared[0]); wideA != wideB {
		found = same | relationOf(wideA, wideB)
	}
	for _, t := range slices.Concat(a.tests, b.tests) {
		part := relateOn(t.subject, a, b)
		if part&inBoth == 0 {
			return disjoint
		}
		found |= part
	}
	return found
}

func relateOn(subject string, a, b *Claim) relation {
	ofA, ofB := a.patterns(subject), b.patterns(subject)
	switch {
	case subject == hostSubject:
		return relateOnPorts(a, b)
	case subject == pathSubject && a.plain && b.plain && a.stem() == b.stem(): // whatever becomes of /apis
		return same
	case subject == pathSubject && a.hasPathsOf(b): // the common cases need no automaton
		return around
	case subject == pathSubject && b.hasPathsOf(a):
		return inside
	case subject == pathSubject:
		return payer(a, b).comparePatterns(append(ofA, anyPath), append(ofB, anyPath))
	case ofA == nil || ofB == nil:
		return same | relationOf(ofA == nil, ofB == nil)
	}
	return payer(a, b).comparePatterns(ofA, ofB)
}

const anyPath = "^/"

// hasPathsOf reports whether c fits a whole subtree, and the other only paths further down in it.
func (c *Claim) hasPathsOf(other *Claim) bool {
	return c.plain && strings.HasPrefix(other.stem(), c.stem()+"/")
}

// spares reports whether a 404 route is none beside a route. Skipper adds one for all the Ingresses of a host
// together, and only if each of their routes outranks it. Nor does it matter which of two answers.
func spares(notFound, route *Claim) bool {
	return notFound.notFound && (route.notFound || notFound.OfIngress && route.OfIngress && len(route.Hosts) > 0)
}

// isWildcard reports whether a claim that is on a host is also on any other in its domain, and so the wider for it.
func (c *Claim) isWildcard(host string) bool {
	if len(c.Hosts) > 0 {
		return false
	}
	first, _, _ := strings.Cut(host, ".")
	fits, _ := c.effort.matchAny(c.patterns(hostSubject), "anyothername"+host[len(first):])
	return fits
}

// relateOnPorts compares tests of the Host header on the shared hosts. One that fits a host's bare name counts as fitting all its spellings.
func relateOnPorts(a, b *Claim) relation {
	hosts := sharedHosts(a, b)
	isPartial := func(c *Claim) bool {
		fits, known := c.effort.matchAny(c.patterns(hostSubject), hosts...)
		return known && !fits
	}
	partialA, partialB := isPartial(a), isPartial(b)
	if partialA && partialB {
		return payer(a, b).comparePatterns(append(a.patterns(hostSubject), spellings(hosts...)), append(b.patterns(hostSubject), spellings(hosts...)))
	}
	return same | relationOf(partialB, partialA)
}

// spellings is the pattern that Skipper makes of hosts: with or without a final dot and a port.
func spellings(hosts ...string) string {
	var names []any
	for _, host := range hosts {
		names = append(names, host)
	}
	return strings.TrimSuffix(oneOf(names...), "$") + "[.]?(?::[0-9]+)?$"
}

// sharedHosts is for claims of which at least one names hosts.
func sharedHosts(a, b *Claim) (shared []string) {
	if len(a.Hosts) == 0 {
		a, b = b, a
	}
	for _, host := range a.Hosts {
		if a.isOn(host) && b.isOn(host) {
			shared = append(shared, host)
		}
	}
	return shared
}

func (c *Claim) isOn(host string) bool {
	if len(c.Hosts) > 0 && !slices.Contains(c.Hosts, host) {
		return false
	}
	patterns := c.patterns(hostSubject)
	if patterns == nil {
		return true
	}
	// Trying the usual ports, and those that it spells out, costs a thousandth of exploring all.
	const maxPorts = 16
	names := []string{host, host + "."}
	for _, port := range append(number.FindAllString(strings.Join(patterns, " "), maxPorts), "80", "443", "8080", "8443") {
		names = append(names, host+":"+port)
	}
	fits, known := c.effort.matchAny(patterns, names...)
	return fits || !known
}

var number = regexp.MustCompile("[0-9]{2,5}")

// covers reports whether a claim fits all the requests that two others share.
func (c *Claim) covers(a, b *Claim) bool {
	shared := *a
	shared.Hosts, shared.tests, shared.plain, shared.notFound = sharedHosts(a, b), slices.Concat(a.tests, b.tests), a.plain && b.plain, false
	if len(b.prefix) > len(a.prefix) {
		shared.prefix = b.prefix
	}
	return relate(&shared, c).within() && len(sharedHosts(&shared, c)) == len(shared.Hosts)
}
