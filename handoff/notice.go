package handoff

import (
	"fmt"

	"example.com/gh-wake/wake/model"
)

// Notice returns the comment that tells people what waits for them.
func (p Page) Notice(notice model.Notice) string {
	why, agent, cure := reason(notice.Why), Literal(notice.Agent), code(notice.Cure())
	var text string
	switch notice.Kind {
	case model.WaitSetup:
		text = fmt.Sprintf("**%s needs a person to mend its set-up:** %s.\n\nThis item is not at fault. "+
			"Once that is mended, run %s.", agent, why, cure)
	case model.WaitCISecrets:
		text = fmt.Sprintf("**No agent starts work that would be pushed:** %s.\n\n"+
			"An agent's code could read and use that before anybody has looked at it. To accept this, add "+
			"`ci-secrets: allow` to `.github/wake.yml` on the default branch. Otherwise keep that job from agents' "+
			"branches, or give it no secret and `permissions: {contents: read}`. Reviews and replies go on meanwhile.",
			why)
	case model.WaitHold:
		text = fmt.Sprintf("**%s will not work for more than a day:** %s.\n\nThis item is not at fault. "+
			"If that is too long, run %s.", agent, why, cure)
	case model.WaitUnpublished:
		text = fmt.Sprintf("**This was closed with work that no pull request has:** %s.\n\nIf that work is wanted, "+
			"run %s.", why, cure)
	case model.WaitApproval:
		text = fmt.Sprintf("**%s.** To give it, comment `/wake chain approve` here, or run %s.", why, cure)
	case model.WaitDroppedBlocker:
		text = fmt.Sprintf("**No agent starts this until a person looks at it:** %s.\n\nIf it is still wanted, "+
			"say so in a comment, or run %s. Otherwise close it.", why, cure)
	case model.WaitCircle:
		text = fmt.Sprintf("**No agent can start this:** %s.\n\nRemove one of those blockers, and the work goes on.",
			why)
	case model.WaitPull:
		text = fmt.Sprintf("**This pull request waits for a person:** %s has finished, and %s.", agent, why)
	default:
		text = fmt.Sprintf("**This is parked until a person looks at it:** %s.\n\nA comment from somebody with write "+
			"access sets the agents going again, and so does %s.", why, cure)
	}
	return ownComment(text)
}
