package cli

import (
	"fmt"
	"runtime/debug"

	"example.com/gh-wake/internal/statebranch"
	"github.com/spf13/cobra"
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

func (a *app) versionCommand() *cobra.Command {
	return a.withFormats(&cobra.Command{
		Use:   "version",
		Short: "Show the version, and the format of the state that it writes",
		Long: `Every machine and the Action need a build that reads the state branch's format.
To upgrade, run gh extension upgrade wake, and change the version in the workflows.`,
		Example: `  gh wake version
  gh wake version --jq .stateFormat`,
		RunE: func(*cobra.Command, []string) error {
			v := thisVersion()
			return a.print(v, func() error { a.screen.Line("%s", v); return nil })
		},
	})
}
