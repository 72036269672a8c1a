package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/internal/verbs"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
	"github.com/spf13/cobra"
)

func (a *app) handoffCommand() *cobra.Command {
	var id int64
	show := &cobra.Command{
		Use: "show [AGENT|ITEM]", Short: "Print the last handoff of an agent, or on an item",
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.lastHandoff(cmd.Context(), args, id)
			if err != nil {
				return err
			}
			return a.print(view.HandoffJSON(found), func() error { return a.screen.Text(handoff.Render(found)) })
		},
	}
	write := &cobra.Command{
		Use: "write FILE [AGENT|ITEM]", Short: "Put the last handoff into a Markdown file, between markers",
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.lastHandoff(cmd.Context(), args[1:], id)
			if err != nil {
				return err
			}
			return a.writeHandoff(args[0], found)
		},
	}
	list := &cobra.Command{
		Use: "list [AGENT|ITEM]", Short: "List the handoffs that are kept",
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := a.handoffs(cmd.Context(), args)
			if err != nil {
				return err
			}
			if len(found) == 0 && !a.format.wanted() {
				a.screen.Remark("There is no such handoff.")
			}
			return a.print(view.HandoffsJSON(found), func() error { return a.screen.Handoffs(found) })
		},
	}
	for _, cmd := range []*cobra.Command{show, write} {
		cmd.Flags().Int64Var(&id, "id", 0, "take the handoff with this `number` of handoff list")
	}
	cmd := &cobra.Command{
		Use:   "handoff",
		Short: "Read what sessions have left to their successors",
		Example: `  gh wake handoff list
  gh wake handoff show ada
  gh wake handoff show 12
  gh wake handoff write HANDOFF.md ada`,
	}
	cmd.AddCommand(a.withFormats(show), a.withFormats(list), a.withFormats(write))
	return cmd
}

func (a *app) handoffs(ctx context.Context, args []string) ([]model.Handoff, error) {
	answer, err := a.answer(ctx, verbs.Handoffs{Subject: first(args)})
	if err != nil {
		return nil, err
	}
	// Over a channel the value is JSON already.
	var found []model.Handoff
	data, err := json.Marshal(answer.Value)
	return found, errors.Join(err, json.Unmarshal(data, &found))
}

// lastHandoff with nothing named takes the speaking agent's, or else anybody's.
func (a *app) lastHandoff(ctx context.Context, args []string, id int64) (model.Handoff, error) {
	if agent, err := a.speaker(); err == nil && len(args) == 0 && id == 0 {
		args = []string{string(agent)}
	}
	found, err := a.handoffs(ctx, args)
	if found = slices.DeleteFunc(found, func(h model.Handoff) bool { return id != 0 && h.ID != id }); err != nil {
		return model.Handoff{}, err
	} else if len(found) == 0 {
		return model.Handoff{}, errors.New(
			"there is no such handoff; gh wake handoff list shows those that are kept, and gh wake sunset writes one")
	}
	return found[len(found)-1], nil
}

type spliced struct {
	File    string `json:"file"`
	Changed bool   `json:"changed"`
}

func (a *app) writeHandoff(path string, found model.Handoff) error {
	before, write := "", atomicfile.Write
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		err, write = nil, func(path string, data []byte) error { return os.WriteFile(path, data, 0o666) }
	} else if err == nil {
		before, err = readMarkdown(file, path)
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
	return a.print(spliced{path, after != before}, func() error {
		a.screen.Line(message, path, found.Agent)
		return nil
	})
}
