package cli

import (
	"fmt"
	"runtime/debug"

	"example.com/gh-wake/internal/statebranch"
	"example.com/gh-wake/internal/verbs"
)

// release is set by .ci/package.
var release string

type version struct {
	Version     string `json:"version"`
	StateFormat int    `json:"stateFormat"`
}

func thisVersion() version {
	v := version{release, statebranch.Format}
	if info, ok := debug.ReadBuildInfo(); ok && v.Version == "" {
		v.Version = info.Main.Version // Go takes it from git
	}
	if v.Version == "" || v.Version == "(devel)" {
		v.Version = "development"
	}
	return v
}

func (v version) String() string {
	return fmt.Sprintf("gh-wake %s (state format %d)", v.Version, v.StateFormat)
}

var versionCommand = command{
	Group: verbs.SetUp, Run: versionOptions{}, NoRepo: true, InTurn: true,
	Use:   "version",
	Short: "Show the version, and the format of the state that it writes",
	Long: `Every machine and the Action need a build that reads the state branch's format.
To upgrade, run gh extension upgrade wake, and put the release's commit into the workflows.`,
	Example: `  gh wake version
  gh wake version --jq .stateFormat`,
}

type versionOptions struct{}

func (versionOptions) run(a *app) error { return a.PrintLines(thisVersion(), thisVersion().String()) }
