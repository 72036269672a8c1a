package cli

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The compiler does not read tags, so a misspelt one must show here.
func TestEveryFlagHasItsHelp(t *testing.T) {
	for todo := []*cobra.Command{new(app).root()}; len(todo) > 0; todo = slices.Concat(todo[1:], todo[0].Commands()) {
		todo[0].LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if flag.Usage == "" || strings.Count(flag.Usage, "`")%2 != 0 {
				t.Errorf("%s --%s has the help %q", todo[0].CommandPath(), flag.Name, flag.Usage)
			}
		})
	}
}

// A script's unset variable must not stop the whole team, or end another agent's session.
func TestAnEmptyNameIsRefused(t *testing.T) {
	for _, name := range []string{"stop", "hold", "resume", "pulse", "sunset"} {
		a := new(app)
		a.Screen.Out, a.Screen.Err = io.Discard, io.Discard
		root := a.root()
		root.SetArgs([]string{name, "", "--repo", "no repository"})
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), "is no agent name") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
