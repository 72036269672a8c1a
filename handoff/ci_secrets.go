package handoff

// ciSecretsNotice takes a reason that is Markdown already.
func ciSecretsNotice(why string) string {
	return blocks(
		"**No agent starts work that would be pushed:** "+why+".",
		"An agent's code could read and use that before anybody has looked at it. To accept this, add `ci-secrets: "+
			"allow` to "+
			"`.github/wake.yml` on the default branch. "+
			"Otherwise keep that job from agents' branches, or give it no secret and "+
			"`permissions: {contents: read}`. Reviews and replies go on meanwhile.",
	)
}
