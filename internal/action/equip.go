package action

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
	ghconfig "github.com/cli/go-gh/v2/pkg/config"
)

// equipAgent gives this process, whose environment an unconfined agent inherits,
// what a person's machine has: a login for gh and git, and gh wake. The other
// inputs, and so the other tokens, are taken away.
func equipAgent(ctx context.Context, host, token string) (restore func(), err error) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "INPUT_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	// gh sends GH_TOKEN to github.com, which must never see a server's token.
	variable := "GH_TOKEN"
	if auth.IsEnterprise(host) {
		variable = "GH_ENTERPRISE_TOKEN"
	}
	err = errors.Join(err, os.Setenv("GH_HOST", host), os.Setenv(variable, token))
	return linkExtension(ctx, ghconfig.DataDir()), err
}
