package model

// ProofSettings are the keys setup, verify and tests of a repository's own config.
type ProofSettings struct {
	Commands
	Tests []string
	// Problem says why there are none: the file is wrong.
	Problem string
}

// ProofSettingsOf asks for those on the default branch of another repository.
type ProofSettingsOf struct {
	gives[ProofSettings]
	Repo Repo
}

func (q ProofSettingsOf) About() Repo { return q.Repo }
