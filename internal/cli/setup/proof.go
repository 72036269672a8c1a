package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/internal/turn"
	"example.com/gh-wake/internal/view"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/suite"
	"example.com/gh-wake/wake/times"
)

const proofHeading = "\n# These prove each change, on a clean checkout. To try them: gh wake verify\n"

// chooseProof returns the config's lines for setup and verify. They are the flags', or else those that the config has
// already, or else a guess. A guess that fails its trial is written as a comment, unless a person wants it as it is.
func (w *Wizard) chooseProof(ctx context.Context, published []byte, next file) (string, error) {
	if w.NoVerify {
		return "", nil
	}
	commands := model.Commands{Setup: w.Setup, Verify: w.Verify}
	if len(w.Verify) == 0 {
		local, _ := w.checkout.read(config.RepoPath)
		for _, text := range [][]byte{[]byte(local), published} {
			if old, err := config.ParseRepo(text); err == nil && len(old.Verify) > 0 {
				return proofLines(model.Commands{Setup: old.Setup, Verify: old.Verify}, ""), nil
			}
		}
		commands = suite.Propose(w.checkout.read)
	}
	if len(commands.Verify) == 0 {
		w.Screen.Remark("No tests were recognized here. Only your CI will prove an agent's change, " +
			"unless you name a command with --verify.")
		return "", nil
	}
	settings, err := config.ParseRepo([]byte(next.text + proofLines(commands, "")))
	if err != nil {
		return "", err
	}
	w.proofFailed = !w.try(ctx, settings)
	keep := !w.proofFailed || len(w.Verify) > 0
	if !keep && ctx.Err() == nil {
		if keep, err = w.Asker.Confirm(ctx, "Prove changes by these commands all the same?"); err != nil {
			return "", err
		}
	}
	if keep {
		return proofLines(commands, ""), ctx.Err()
	}
	w.Screen.Remark("They are written as comments, so they prove nothing yet. Mend them in %s, or pass --verify.",
		config.RepoPath)
	return proofLines(commands, "# "), ctx.Err()
}

// try runs the commands once on the default branch, shows the result, and reports whether they have passed.
func (w *Wizard) try(ctx context.Context, settings config.Repo) bool {
	w.Screen.Remark("To prove a change, gh-wake will run: %s",
		strings.Join(slices.Concat(settings.Setup, settings.Verify), ", then "))
	done := w.Screen.Busy("Trying that on a clean checkout of " + w.home.DefaultBranch)
	var run model.Run
	result, err := w.Engine.Preview(ctx)
	result.Config = settings.Config
	if err == nil {
		run, err = turn.TryCommands(ctx, w.Engine, result, w.checkout.top)
	}
	done()
	switch {
	case err != nil:
		w.Screen.Remark("They could not be tried: %v", err)
	case run.Failure != nil:
		w.Screen.Remark("They fail on %s: %s.", w.home.DefaultBranch, strings.TrimSuffix(
			run.Failure.String()+"; "+run.Failure.Cure, "; "))
		for line := range strings.Lines(run.Failure.Output) {
			w.Screen.Remark("| %s", view.Verbatim(line))
		}
	case run.NoTests:
		w.Screen.Remark("They run, but find no tests on %s. A change is proven only if it brings some.",
			w.home.DefaultBranch)
	default:
		w.Screen.Remark("They pass on %s, in %s.", w.home.DefaultBranch,
			times.Short(time.Duration(run.Seconds)*time.Second))
	}
	return err == nil && run.Failure == nil
}

func proofLines(commands model.Commands, prefix string) string {
	line := func(key string, lines []string) string {
		if len(lines) == 0 {
			return ""
		}
		return fmt.Sprintf("%s%s: [%s]\n", prefix, key, strings.Join(list.Map(lines, command), ", "))
	}
	return proofHeading + line("setup", commands.Setup) + line("verify", commands.Verify)
}

var plainCommand = regexp.MustCompile(`^[a-z.][\w./-]*( [\w./=-]+)+$`)

// command quotes a line for the shell only where YAML needs that.
func command(line string) string {
	if plainCommand.MatchString(line) {
		return line
	}
	return strconv.Quote(line)
}

// read implements [suite.Files]. Of a file that is too large for a config, it only knows that it is there.
func (c checkout) read(name string) (text string, exists bool) {
	path := filepath.Join(c.top, filepath.FromSlash(name))
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 8<<20 {
		return "", err == nil
	}
	data, _ := os.ReadFile(path) // what cannot be read gives no hint
	return string(data), true
}
