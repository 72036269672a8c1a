package verify

import (
	"maps"
	"path"
	"slices"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/suite"
)

// No larger file is read to see how tests are run, and no larger patch to see what it takes from them.
const maxReadBytes = 1 << 20

// testTheTests runs the base's tests on the change's code, and the change's tests on the base's code, where
// that can show anything.
func (a *attempt) testTheTests(base, merged string) (found model.TestsOfPull) {
	changes := a.Changes(base, merged)
	sorted := suite.Suite{
		Commands: a.order.Commands, Patterns: a.order.Tests,
		Read: func(path string, changed bool) string {
			try := a.Try()
			try.Repo.MaxOutput = maxReadBytes
			return try.Feed("", "cat-file", "blob", map[bool]string{false: base, true: merged}[changed]+":"+path)
		},
	}.Sort(list.Map(changes, func(c git.Change) string { return c.Path }))
	found.Code, found.Dependencies = sorted.Code, sorted.Dependencies

	var tests, rest []git.Change // how tests are run counts among the tests
	var editsOld, bringsNew bool
	gained := map[string]int{} // files of tests, by their extension
	for _, change := range changes {
		isRunner, isTest := sorted.Runner[change.Path], sorted.Tests[change.Path]
		had, has := change.Old != git.Entry{}, change.New != git.Entry{}
		if !isRunner && !isTest {
			rest = append(rest, change)
			continue
		}
		tests, editsOld, bringsNew = append(tests, change), editsOld || isRunner || had, bringsNew || isTest && has
		switch {
		case isRunner:
			found.Runner = append(found.Runner, model.Content{
				Path: change.Path, Mode: change.New.Mode, Blob: change.New.ID, Runner: true,
			})
		case !had:
			gained[path.Ext(change.Path)]++
		case !has:
			gained[path.Ext(change.Path)]--
		}
	}
	if len(tests) > 0 {
		withOld := a.Commit(a.Revert(merged, tests), "Prove", merged)
		patch, tooLarge := a.patch(withOld, merged)
		weakening := suite.Weakens(patch)
		found.Skips = weakening.Skips
		found.Removes = weakening.Fewer || editsOld && tooLarge ||
			slices.ContainsFunc(slices.Collect(maps.Values(gained)), func(files int) bool { return files < 0 })
		if editsOld || found.Code && (weakening.Reaches || tooLarge) {
			found.BreaksOld = a.settled(withOld).Failure
		}
	}
	if slices.ContainsFunc(rest, func(c git.Change) bool { return path.Ext(c.Path) == suite.SourceWithTests }) {
		patch, _ := a.patch(base, merged, "*"+suite.SourceWithTests) // one too large to read is high risk by its size
		weakening := suite.WeakensInSource(patch)
		found.Skips, found.Removes = found.Skips || weakening.Skips, found.Removes || weakening.Fewer
	}
	if a.order.IsRepair {
		found.New = model.ChecksFailed // the base's own do
	} else if found.Code && bringsNew {
		// A failure is what is hoped for here, so it is not run again.
		found.New = model.ChecksPassed
		if a.known(a.Commit(a.Revert(merged, rest), "Prove", merged), 1).Failure != nil {
			found.New = model.ChecksFailed
		}
	}
	return found
}

// patch returns what differs between two commits, without lines of context. One that is too large may hide anything.
func (a *attempt) patch(from, to string, paths ...string) (text string, tooLarge bool) {
	try := a.Try()
	try.Repo.MaxOutput = maxReadBytes
	text = try.Feed("", append([]string{"diff-tree", "-p", "-U0", "-M", "--text", from, to, "--"}, paths...)...)
	return text, try.Err() != nil
}
