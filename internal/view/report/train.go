package report

import (
	"slices"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/night"
)

func (r Report) landCommand() string { return r.Screen.Aim(r.Train.Command()) }

// branch is a pull request in the picture, with those that stand on it.
type branch struct {
	model.Assessment
	Above []branch
	// Also are those that it stands on besides the one that it is drawn on.
	Also []model.Ref
	// LeftOut means that it is aboard, and that landing all does not cover it.
	LeftOut bool
}

// tree draws each open pull request on the last that it stands on, or else on the base.
func (r Report) tree() (roots []branch) {
	open := list.Map(r.Train.Pulls, func(a model.Assessment) model.Ref { return a.Pull })
	drawnOn := func(a model.Assessment) model.Ref {
		ref, _ := list.Newest(a.StandsOn, func(ref model.Ref) bool { return slices.Contains(open, ref) })
		return ref
	}
	drawn := map[model.Ref]bool{}
	var grow func(a model.Assessment, on model.Ref) branch
	grow = func(a model.Assessment, on model.Ref) branch {
		drawn[a.Pull] = true
		b := branch{
			Assessment: a,
			Also: list.Without(a.StandsOn, func(ref model.Ref) bool {
				return ref == on || !slices.Contains(open, ref)
			}),
			LeftOut: a.Aboard && !slices.Contains(r.Train.All, a.Pull),
		}
		for _, other := range r.Train.Pulls {
			if !drawn[other.Pull] && drawnOn(other) == a.Pull {
				b.Above = append(b.Above, grow(other, a.Pull))
			}
		}
		return b
	}
	for _, anywhere := range []bool{false, true} { // the second pass leaves none out that stand in a circle
		for _, a := range r.Train.Pulls {
			if !drawn[a.Pull] && (anywhere || drawnOn(a).IsZero()) {
				roots = append(roots, grow(a, model.Ref{}))
			}
		}
	}
	return roots
}

// Tone is its colour in the picture.
func (b branch) Tone() string {
	switch {
	case b.State == model.PullFailing || b.State == model.PullColliding:
		return "bad"
	case b.Risk() == "low":
		return "good"
	}
	return "risky"
}

// Remarks says what its headline does not about its way to the base.
func (b branch) Remarks() (remarks []string) {
	if len(b.Also) > 0 {
		remarks = append(remarks, "It also stands on "+model.NameAll(b.Also))
	}
	switch {
	case b.Landing != "":
		return append(remarks, "It is to land, and "+b.Landing)
	case b.Caveat() != "":
		return append(remarks, "No merge is advised: "+b.Caveat())
	case b.LeftOut:
		return append(remarks, "It is left out of --all, and lands only when you name it")
	}
	return remarks
}

func (m *markdown) train() {
	if len(m.Train.Pulls)+len(m.Night.Landed) == 0 {
		return
	}
	m.line("\n## What stands on what\n")
	if m.Train.ID != "" {
		m.line("%s\n", handoff.TrainLine(&m.Train))
	}
	for _, landed := range m.Night.Landed {
		m.line("- %s: landed at %s", strings.TrimSpace(m.link(landed.Pull)+" "+handoff.Literal(landed.Title)),
			m.clock(landed.At))
	}
	var draw func(branches []branch, indent string)
	draw = func(branches []branch, indent string) {
		for _, b := range branches {
			m.line("%s- %s %s: %s", indent, m.link(b.Pull), handoff.Literal(b.Title),
				handoff.Literal(strings.Join(append([]string{b.Headline()}, b.Remarks()...), ". ")))
			draw(b.Above, indent+"  ")
		}
	}
	draw(m.tree(), "")
}

type trainJSON struct {
	view.Train
	Command *string `json:"command"`
}

type landedJSON struct {
	Agent *model.Name `json:"agent"`
	At    string      `json:"at"`
	Item  model.Ref   `json:"item"`
	Proof *string     `json:"proof"`
	Title *string     `json:"title"`
}

func newLandedJSON(l night.Landed) landedJSON {
	return landedJSON{view.OrNull(l.Agent), stamp(l.At), l.Pull, view.OrNull(l.Proof), view.OrNull(l.Title)}
}
