package setup

import (
	"context"
	"embed"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/fault"
)

//go:embed chains/*.yml
var exampleChains embed.FS

func (w *Wizard) chainFiles() (files []file, err error) {
	for _, name := range w.Chains {
		name := strings.ToLower(name) + ".yml"
		text, err := exampleChains.ReadFile("chains/" + name)
		if err != nil {
			return nil, fault.Misused.Errorf("--chain is %q; use sprint or evolve", strings.TrimSuffix(name, ".yml"))
		}
		files = append(files, file{config.ChainFolder + "/" + name, string(text)})
	}
	return files, nil
}

// addChains leaves a repository that is set up as it is otherwise.
func (w *Wizard) addChains(ctx context.Context, files []file) error {
	if err := w.write(ctx, files); err != nil {
		return err
	}
	if w.Commit {
		if err := w.publish(ctx, pathsOf(files)); err != nil {
			return err
		}
	}
	w.Screen.Remark("Put your own work into it and push it. Then run: gh wake chain start %s",
		strings.ToLower(w.Chains[0]))
	return nil
}
