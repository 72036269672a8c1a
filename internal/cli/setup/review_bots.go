package setup

import (
	"context"
	"slices"
	"strings"

	"example.com/gh-wake/internal/config"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// chooseReviewBots returns the config's line for the bots that it has already, or else for those that have reviewed
// here lately. Their words would reach agents, so without a person's yes the line is a comment.
func (w *Wizard) chooseReviewBots(ctx context.Context, published []byte) (string, error) {
	local, _ := w.checkout.read(config.RepoPath)
	old, _ := config.ParseRepo(published) // a broken file is about to be replaced
	for _, text := range [][]byte{[]byte(local), published} {
		if kept, err := config.ParseRepo(text); err == nil && len(kept.ReviewBots) > 0 {
			return reviewBotsLine(kept.ReviewBots, ""), nil
		}
	}
	bots, err := w.Engine.Source().ReviewBots(ctx)
	if err != nil {
		w.Screen.Remark("Whether bots review here is not known: %v", err)
		return "", ctx.Err()
	}
	bots = list.Without(bots, func(bot model.Login) bool {
		return slices.ContainsFunc(old.Agents, func(agent model.Agent) bool { return agent.Login == bot })
	})
	if len(bots) == 0 {
		return "", nil
	}
	w.Screen.Remark("These bots review pull requests here: %s.", botNames(bots))
	if agreed, err := w.Asker.Confirm(ctx, "Let agents weigh what they find?"); agreed || err != nil {
		return reviewBotsLine(bots, ""), err
	}
	w.Screen.Remark("To let agents weigh what they find, take the # off review-bots in %s.", config.RepoPath)
	return reviewBotsLine(bots, "# "), nil
}

func botNames(bots []model.Login) string {
	return strings.Join(list.Map(bots, model.Login.AsReviewBot), ", ")
}

func reviewBotsLine(bots []model.Login, prefix string) string {
	return prefix + "review-bots: [" + botNames(bots) + "] # their findings get a fix turn\n"
}
