package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/model"
)

// CheckOutTrain detaches the user's clone at the train's commit. It returns the branch that it was on, if any.
func CheckOutTrain(ctx context.Context, head string, names ...model.Repo) (was string, err error) {
	c, err := findCheckout(ctx, names...)
	if err != nil {
		return "", err
	}
	if edits, err := runGit(ctx, c.top, "status", "--porcelain", "--untracked-files=no"); err != nil {
		return "", err
	} else if edits != "" {
		return "", fault.Failed.Errorf("this checkout has uncommitted edits; commit them, or run: git stash")
	}
	if madeWithoutBranch(ctx, c.top) {
		return "", fault.Failed.Errorf("this checkout has commits on no branch; to keep them, run: git switch -c NAME")
	}
	_, err = runGit(ctx, c.top, "fetch", "--quiet", "--no-recurse-submodules", "--", c.remote, model.TrainRef)
	if err != nil {
		return "", fmt.Errorf("the train could not be fetched from %s: %w", c.remote, err)
	}
	// Any writer can move the ref. Only the commit that the state names is proven.
	if _, err := runGit(ctx, c.top, "cat-file", "-e", head); err != nil || !git.IsID(head) {
		return "", fault.Failed.Errorf("%s is not at the proven train, as during a rebuild; try again in a moment",
			model.TrainRef)
	}
	was, _ = runGit(ctx, c.top, "branch", "--show-current") // it is only for a hint
	// A hook may be a file of the train, or run one. An ignored file, such as .env, is the user's only copy.
	_, err = runGit(ctx, c.top, "-c", "core.hooksPath="+os.DevNull, "checkout", "--quiet", "--detach",
		"--no-overwrite-ignore", "--no-recurse-submodules", head)
	if failure, is := errors.AsType[*git.Error](err); is {
		failure.Verb = "checkout"
	}
	return was, err
}

// madeWithoutBranch reports whether a checkout is at a commit that was made there, and that no ref holds.
func madeWithoutBranch(ctx context.Context, top string) bool {
	holders, err := runGit(ctx, top, "for-each-ref", "--count=1", "--contains", "HEAD")
	lastMove, _ := runGit(ctx, top, "reflog", "-1", "--format=%gs") // without a reflog, it may have been made there
	return err == nil && holders == "" && !strings.HasPrefix(lastMove, "checkout:")
}
