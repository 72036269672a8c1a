package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/gh-wake/handoff"
	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/sandbox"
	"example.com/gh-wake/wake/markdown"
	"example.com/gh-wake/wake/model"
	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"
)

// TestManualExamples gives each code block to what would read it. A block of
// no known kind fails, so that none goes unchecked.
func TestManualExamples(t *testing.T) {
	source := productSource(t)
	readers := map[string]func(string) error{
		"yaml":     func(text string) error { return readYAML(t, text) },
		"json":     readJSON,
		"html":     readMarks,
		"markdown": readSkillHeader,
		"go": func(text string) error {
			if !strings.Contains(source, squeeze(text)) {
				return errors.New("the source has no such lines")
			}
			return nil
		},
	}
	// TestManualSessions has the first three, and the others are no examples.
	elsewhere := []string{"sh", "console", "text", "text diagram", "text shape"}
	for _, p := range readManual(t) {
		for _, s := range p.sections {
			for _, b := range s.blocks {
				if read, known := readers[b.kind]; known {
					if err := read(b.text); err != nil {
						t.Errorf("%s#%s: %v\n%s", p.path, s.anchor, err, b.text)
					}
				} else if !slices.Contains(elsewhere, b.kind) {
					t.Errorf("%s#%s: nothing checks a block of the kind %q; CONTRIBUTING.md lists the kinds\n%s", p.path, s.anchor, b.kind, b.text)
				}
			}
		}
	}
}

func readYAML(t *testing.T, text string) (err error) {
	has := func(key string) bool { return regexp.MustCompile(`(?m)^` + key).MatchString(text) }
	switch {
	case has("waves:"):
		_, err = config.ParseChain("example.yml", []byte(text), "acme/app")
	case has("format:"):
		dirs := config.Dirs{Config: t.TempDir()}
		if err = os.WriteFile(dirs.MachinePath(), []byte(text), 0o600); err == nil {
			_, err = dirs.Machine()
		}
	case has(`\s*- (id|uses):`):
		err = readSteps(t, text)
	default:
		_, err = config.ParseRepo([]byte(text))
	}
	return err
}

// readSteps holds a workflow's steps to the inputs that the Action has.
func readSteps(t *testing.T, text string) error {
	var steps []struct {
		Uses string
		With map[string]string
	}
	var action struct{ Inputs map[string]struct{} }
	err := errors.Join(yaml.Unmarshal([]byte(text), &steps), yaml.Unmarshal([]byte(readText(t, filepath.Join(projectTop, "action.yml"))), &action))
	for _, step := range steps {
		for input := range step.With {
			if _, known := action.Inputs[input]; !known && strings.Contains(step.Uses, "/gh-wake@") {
				err = errors.Join(err, fmt.Errorf("the Action has no input %s", input))
			}
		}
	}
	return err
}

func readJSON(text string) error {
	if model.ParseEnvelope(text) != nil {
		return nil
	}
	_, worldErr := sandbox.ParseWorld([]byte(text))
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if pulseErr := decoder.Decode(new(model.Pulse)); pulseErr != nil && worldErr != nil {
		return fmt.Errorf("it is no envelope, no pulse (%w) and no world (%w)", pulseErr, worldErr)
	}
	return nil
}

func readMarks(text string) error {
	spliced, err := handoff.Splice("", "")
	for line := range strings.Lines(text) {
		if markdown.ParseSpeech(line).Tagged == "" && !strings.Contains(spliced, line) {
			err = errors.Join(err, fmt.Errorf("%q is neither an agent's tag nor a handoff's marker", line))
		}
	}
	return err
}

func readSkillHeader(text string) error {
	var header struct {
		Name, Description string
		Labels, Keywords  []string
	}
	_, rest, _ := strings.Cut(text, "---\n")
	fields, _, closed := strings.Cut(rest, "---\n")
	if !closed {
		return errors.New("it has no skill's header")
	}
	return yaml.UnmarshalWithOptions([]byte(fields), &header, yaml.Strict())
}

// findCommand reads a command line as far as its flags, and runs nothing.
func findCommand(a *app, args []string) (*cobra.Command, error) {
	root := a.root()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	cmd, rest, err := root.Find(args)
	if err != nil {
		return nil, err
	}
	cmd.InitDefaultHelpFlag()
	if err := cmd.ParseFlags(rest); err != nil {
		return nil, err
	}
	if verb := cmd.Flags().Arg(0); cmd.HasSubCommands() && verb != strings.ToUpper(verb) {
		return nil, fmt.Errorf("%s has no command %q", cmd.CommandPath(), verb)
	}
	return cmd, nil
}
