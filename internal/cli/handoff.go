package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

var handoffCommand = command{
	Group: verbs.Look, NoRepo: true, InTurn: true,
	Use:   "handoff",
	Short: "Read what sessions have left to their successors",
	Example: `  gh wake handoff list
  gh wake handoff show ada
  gh wake handoff show 12
  gh wake handoff write HANDOFF.md ada`,
	Below: []command{
		{Run: handoffShow{}, Use: "show [AGENT|ITEM]", Short: "Print the last handoff of an agent, or on an item"},
		{Run: handoffList{}, Use: "list [AGENT|ITEM]", Short: "List the handoffs that are kept"},
		{
			Run:   handoffWrite{},
			Use:   "write FILE [AGENT|ITEM]",
			Short: "Put the last handoff into a Markdown file, between markers",
		},
	},
}

type handoffList struct {
	Subject string `arg:"[AGENT|ITEM]"`
}

func (opts handoffList) run(a *app) error {
	found, err := opts.read(a)
	if err != nil {
		return err
	}
	a.ifNone(len(found), "There is no such handoff.")
	return a.Print(view.Mapped(found, view.HandoffJSON), func() error { return a.Screen.Handoffs(found) })
}

// read uses the verb, so that it works in a confined turn too, and keeps the verb's result instead of printing it.
func (opts handoffList) read(a *app) (found []model.Handoff, err error) {
	call := a.Call
	call.Print = func(value any, _ func() error) error {
		data, err := json.Marshal(value) // over a channel it is JSON already
		return errors.Join(err, json.Unmarshal(data, &found))
	}
	err = call.Run(verbs.Handoffs(opts), a.caller)
	return found, err
}

type handoffShow struct {
	handoffList
	ID int `flag:"id" help:"take the handoff with this {number} of handoff list"`
}

func (opts handoffShow) run(a *app) error {
	found, err := opts.last(a)
	if err != nil {
		return err
	}
	return a.Print(view.HandoffJSON(found), func() error { return a.Screen.Handoff(found) })
}

// last with nothing named takes the speaking agent's handoff, or else anybody's.
func (opts handoffShow) last(a *app) (model.Handoff, error) {
	if agent, err := verbs.OnlyAgent(a.self()); err == nil && opts == (handoffShow{}) {
		opts.Subject = string(agent)
	}
	all, err := opts.read(a)
	found, ok := list.Newest(all, func(h model.Handoff) bool { return opts.ID == 0 || h.ID == int64(opts.ID) })
	if err == nil && !ok {
		err = errors.New(
			"there is no such handoff; gh wake handoff list shows those that are kept, and gh wake sunset writes one")
	}
	return found, err
}

type handoffWrite struct {
	File string `arg:"FILE"`
	handoffShow
}

type spliced struct {
	File    string `json:"file"`
	Changed bool   `json:"changed"`
}

func (opts handoffWrite) run(a *app) error {
	found, err := opts.last(a)
	if err != nil {
		return err
	}
	path, before, write := opts.File, "", atomicfile.Write
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		err, write = nil, func(path string, data []byte) error { return os.WriteFile(path, data, 0o666) }
	} else if err == nil {
		before, err = verbs.ReadMarkdown(file, path)
		_ = file.Close() // it was only read
	}
	if err != nil {
		return err
	} else if strings.Contains(before, "\x00") {
		return fault.Misused.Errorf("%s was left alone, as it is not UTF-8 text; save it as that", path)
	}
	after, err := handoff.Splice(before, handoff.Render(found))
	if err != nil {
		return fault.Misused.Errorf("%s was left alone: %w", path, err)
	}
	message := "%s already has the handoff of %s"
	if after != before {
		message = "%s now has the handoff of %s"
		if err := write(path, []byte(after)); err != nil {
			return err
		}
	}
	return a.PrintLines(spliced{path, after != before}, fmt.Sprintf(message, path, found.Agent))
}
