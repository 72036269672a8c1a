package worldfile

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/internal/sandbox/gitrepo"
	"example.com/gh-wake/internal/sandbox/lists"
)

//go:embed default.json
var defaultWorld []byte

// Default is a repository with one board that is not set up yet, for use when no world is given.
func Default() World {
	world, _ := Parse(defaultWorld) // A test shows that it has no mistake.
	return world
}

// Parse reads a world from JSON and reports every mistake that it finds.
func Parse(data []byte) (World, error) {
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return World{}, errors.New(`a world is a JSON object, such as {"repo": "acme/app"}`)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var world World
	if err := decoder.Decode(&world); err != nil {
		return World{}, explainJSON(data, err)
	}
	end := decoder.InputOffset()
	if _, err := decoder.Token(); err != io.EOF {
		return World{}, fmt.Errorf("line %d: text follows the world's closing brace; remove it", lineAt(data, end))
	}
	if err := world.WithDefaults().Check(); err != nil {
		return World{}, err
	}
	return world, nil
}

func explainJSON(data []byte, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: invalid JSON: %w", lineAt(data, syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s is a JSON %s; expected %s", lineAt(data, mismatch.Offset), mismatch.Field,
			mismatch.Value, mismatch.Type.Kind())
	}
	if badTime, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Errorf("%q is not a time; write it as 2026-01-10T12:00:00Z", badTime.Value)
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("unknown key %s; docs/formats.md lists the keys of a world", key)
	}
	return fmt.Errorf("invalid JSON: %w", err)
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n"))
}

// WithDefaults fills in what other parts of the world refer to. It leaves the
// caller's slices as they were.
func (w World) WithDefaults() World {
	w.Repo = cmp.Or(w.Repo, "acme/app")
	if admin := slices.IndexFunc(w.Users, func(u User) bool { return u.Role == "admin" }); admin >= 0 {
		w.Viewer = cmp.Or(w.Viewer, w.Users[admin].Login)
	}
	if w.Viewer == "" || len(w.Users) == 0 {
		w.Viewer = cmp.Or(w.Viewer, "owner")
		if !slices.ContainsFunc(w.Users, func(u User) bool { return u.Login == w.Viewer }) {
			w.Users = append(slices.Clone(w.Users), User{Login: w.Viewer, Role: "admin"})
		}
	}
	w.Rulesets = lists.Map(w.Rulesets, Ruleset.withImpliedRules)
	w.Projects = slices.Clone(w.Projects)
	for i := range w.Projects {
		w.Projects[i].Number = cmp.Or(w.Projects[i].Number, i+1)
	}
	return w
}

// Repositories gives each repository as a world of its own, the main one first.
func (w World) Repositories() []World {
	all := []World{w}
	for _, other := range w.Others {
		all = append(all, World{Repo: other.Repo, Private: other.Private, Issues: other.Issues, Pulls: other.Pulls})
	}
	return all
}

func (p Pull) HeadBranch() string { return cmp.Or(p.Head, "pull-"+strconv.Itoa(p.Number)) }

func (p Pull) BaseBranch() string { return cmp.Or(p.Base, gitrepo.DefaultBranch) }

// AsIssue is the part of a pull request that an issue has too.
func (p Pull) AsIssue() Issue {
	return Issue{
		Number: p.Number, Title: p.Title, Body: p.Body, Author: p.Author, CreatedAt: p.CreatedAt,
		Assignees: p.Assignees, Labels: p.Labels, Comments: p.Comments,
	}
}
