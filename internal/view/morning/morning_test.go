package morning

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"example.com/gh-wake/wake"
	"example.com/gh-wake/wake/explain"
	"example.com/gh-wake/wake/model"
	"github.com/charmbracelet/x/ansi"
)

func ref(number int) model.Ref { return model.Ref{Repo: "acme/app", Number: number} }

func tip(number int) model.Tip {
	return model.Tip{Pull: ref(number), Head: fmt.Sprint("first", number)}
}

// desk is a source, and the person at its screen.
type desk struct {
	*testing.T
	screen *screen
	pulls  []model.Assessment
	diff   Diff
	sent   []wake.Command
	refuse error
}

// newDesk lists 3, which weakens a test, then 1, 2 on top of that, 5 with a request for changes, and 4, which fails.
func newDesk(t *testing.T) *desk {
	d := &desk{T: t, diff: Diff{Text: "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1 +1 @@\n--- old\n+++ new\n"}}
	for number := 1; number <= 5; number++ {
		d.pulls = append(d.pulls, model.Assessment{
			Pull: ref(number), Title: fmt.Sprint("Title ", number), State: model.PullProven, Aboard: true,
			Evidence: model.Evidence{Head: "rebased", Former: []string{tip(number).Head}},
		})
	}
	d.pulls[1].StandsOn = []model.Ref{ref(1)}
	d.pulls[2].Notes, d.pulls[2].Risks = []model.PullNote{model.NoteChangesTests}, []string{"it weakens"}
	d.pulls[3].State, d.pulls[3].Aboard = model.PullFailing, false
	d.pulls[4].Obstacle = "bo asked for changes"
	return d
}

func (d *desk) Train(context.Context) (*explain.TrainReport, error) {
	return &explain.TrainReport{ID: "t7", Base: "main", Pulls: slices.Clone(d.pulls), All: []model.Ref{ref(1), ref(2), ref(5)}}, nil
}

func (d *desk) Diff(_ context.Context, _ model.Assessment, _, since string) (Diff, error) {
	if since != "" {
		return Diff{Text: "+since " + since}, nil
	}
	return d.diff, nil
}

func (d *desk) Judge(_ context.Context, command wake.Command) ([]string, error) {
	d.sent = append(d.sent, command)
	return nil, d.refuse
}

func (d *desk) Open(model.Ref) error { return nil }

// run does what Bubble Tea would. It takes a batch's last command first, so that the spinner finds its work done.
func (d *desk) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, cmd := range slices.Backward(msg) {
			d.run(cmd)
		}
	case update:
		_, cmd := d.screen.Update(msg)
		d.run(cmd)
	}
}

// press types keys, of which a line break is enter.
func (d *desk) press(keys string) *desk {
	if d.screen == nil {
		train, _ := d.Train(d.Context())
		d.screen = newScreen(d.Context(), Options{Source: d, Repo: "acme/app", Train: train, Color: true})
		d.run(d.screen.Init())
	}
	for _, r := range keys {
		key := tea.KeyPressMsg{Code: r, Text: string(r)}
		if r == '\n' {
			key = tea.KeyPressMsg{Code: tea.KeyEnter}
		}
		_, cmd := d.screen.Update(key)
		d.run(cmd)
	}
	return d
}

func (d *desk) shows(patterns ...string) {
	d.Helper()
	for _, pattern := range patterns {
		if shown := ansi.Strip(d.screen.render()); !regexp.MustCompile(pattern).MatchString(shown) {
			d.Errorf("%s is missing from:\n%s", pattern, shown)
		}
	}
}

func TestWhatLands(t *testing.T) {
	for keys, want := range map[string][]model.Tip{
		"l\ny":     {tip(3)},
		"jjl\ny":   {tip(1), tip(2)},
		"a\ny":     {tip(1), tip(2)},
		"la\ny":    {tip(3), tip(1), tip(2)},
		"jjsa\ny":  {tip(1)},
		"ajs\ny":   nil, // what stands on a skipped one goes with it
		"jjjl\ny":  {tip(5)},
		"jjjjl\ny": nil,
		"a\n\n":    nil,
		"a\nn":     nil,
		"aqy":      nil,
		"?a\ny":    nil,
	} {
		t.Run(keys, func(t *testing.T) {
			t.Parallel()
			got := newDesk(t).press(keys).screen.outcome
			if !slices.Equal(got.Pulls, want) || got.Land != (want != nil) {
				t.Errorf("got %+v, want %v", got, want)
			}
		})
	}
}

func TestItShowsTheRiskiestFirstAndWhatIsMarkedWithAnother(t *testing.T) {
	d := newDesk(t).press("")
	d.shows(`(?s)> +#3 .*high risk.*#1 .*#2 .*on #1.*#5 .*#4 .*failing`, `\n--- old\n\+\+\+ new`)
	d.press("jjl").shows(`\+ land #1`, `✓ land #2`, "2 to land")
}

func TestAChangeTakesTheMarkAway(t *testing.T) {
	t.Parallel()
	d := newDesk(t).press("jjl")
	d.pulls[0].Evidence = model.Evidence{Head: "pushed"}
	if d.press("\n").shows("No longer marked.*#2"); d.press("y").screen.outcome.Land {
		t.Error("it lands what nobody has seen")
	}
}

func TestAJudgementNamesTheChangeThatWasShown(t *testing.T) {
	t.Parallel()
	d := newDesk(t).press("vdnb\nno dq\ndy")
	word := wake.Judgement{Pull: ref(3), Seen: "first3"}
	noted := word
	noted.Note = "no dq"
	if want := []wake.Command{wake.Approve(word), wake.SendBack(noted), wake.Drop(word)}; !reflect.DeepEqual(d.sent, want) {
		t.Errorf("got %+v, want %+v", d.sent, want)
	}
	d.refuse = errors.New("GitHub is down")
	d.press("ba long note\n").shows("GitHub is down", "a long note_")
}

func TestOneThatWasSentBackShowsWhatHasChanged(t *testing.T) {
	d := newDesk(t)
	d.pulls[2].SentBack = &model.Word{By: "owner", Change: "older", Note: "Keep the test"}
	d.press("").shows("owner sent it back: Keep the test", `\+since older`)
	d.press("c").shows(`\+\+\+ new`)
}

func TestNoTextSteersTheTerminalOrLeavesTheScreen(t *testing.T) {
	const evil = "a\x1b[2J\x1b]0;x\a\u009b\u202e\r\xff"
	d := newDesk(t)
	a := &d.pulls[2]
	a.Title, a.Agent, a.Risks, a.Reviews, a.Obstacle = evil, evil, []string{evil}, []string{evil}, evil
	a.SentBack = &model.Word{By: evil, Note: evil, Change: "first3"}
	a.Evidence.Proof = &model.Proof{Tests: model.TestsOfPull{BreaksOld: &model.Failure{Output: evil}}}
	d.diff = Diff{Text: "diff --git " + evil + "\n@@\n+" + evil + strings.Repeat("字", 200) + "end", Cut: true}
	d.press("")
	ours := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	for _, size := range [][2]int{{0, 0}, {1, 1}, {20, 5}, {160, 40}, {80, 24}} {
		d.screen.Update(tea.WindowSizeMsg{Width: size[0], Height: size[1]})
		for _, key := range "c??\t\t   " {
			lines := strings.Split(ours.ReplaceAllString(d.press(string(key)).screen.render(), ""), "\n")
			if len(lines) > max(1, size[1]) || slices.ContainsFunc(lines, func(line string) bool {
				return strings.ContainsAny(line, "\x1b\a\u009b\u202e\r") || ansi.StringWidth(line) > size[0]
			}) {
				t.Fatalf("at %v: %q", size, lines)
			}
		}
	}
	d.shows(`␛\[2J.*<U\+202E>`, "end\nThe rest is too large")
}
