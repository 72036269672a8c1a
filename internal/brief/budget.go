package brief

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

// No section is shortened below this before whole ones go.
const leastBytes = 1000

// rank is the order in which sections go.
type rank int

const (
	neverCut rank = iota
	rankSkill
	rankChunking
	rankThread
	rankFile
	rankProtocol
	rankItem
	rankHandoff
	rankMessage
	rankCause
	rankReport
)

type section struct {
	name, heading, body string
	rank                rank
	rest                string // where to find what was cut
	standing            bool   // a resumed session has had it
}

// part keeps at most so many bytes of the body, up to the end of a line if that loses little.
func (s section) part(keep int) Part {
	body := s.body
	if s.rank != neverCut && keep < len(body) {
		body = strings.ToValidUTF8(body[:keep], "")
		if end := strings.LastIndexByte(body, '\n'); end > keep*3/4 {
			body = body[:end]
		}
	}
	text, cut := body, len(s.body)-len(body)
	if cut > 0 {
		text = strings.TrimLeft(fmt.Sprintf("%s\n\n[%d bytes are cut here: %s]", body, cut, s.rest), "\n")
		if len(text) >= len(s.body) {
			text, cut = s.body, 0
		}
	}
	text += "\n\n"
	if s.heading != "" {
		text = "## " + s.heading + "\n\n" + text
	}
	return Part{s.name, len(text), cut, text}
}

// fit first shortens the longest sections to a common length, so that a huge one
// costs the others nothing. If that is not enough, whole ones go by their rank.
func fit(all []section, budget int) []Part {
	parts := make([]Part, len(all))
	size := func() (total int) {
		for _, part := range parts {
			total += part.Size
		}
		return total
	}
	shorten := func(length int) {
		for i, s := range all {
			parts[i] = s.part(length)
		}
	}
	over := sort.Search(budget, func(extra int) bool { shorten(leastBytes + extra); return size() > budget })
	shorten(leastBytes + max(0, over-1))
	for next := rankSkill; next <= rankReport; next++ {
		for i, s := range slices.Backward(all) {
			if s.rank == next && size() > budget {
				parts[i] = s.part(0)
			}
		}
	}
	return parts
}
