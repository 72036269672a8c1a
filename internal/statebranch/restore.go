package statebranch

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

// Every push moves a backup ref together with the branch, so the two differ only after somebody else has changed the
// branch. The backup is then the state exactly as gh-wake left it. Without one, the branch's history and the
// machine's memory stand in.

// How many commits by hand are looked past for one of gh-wake's.
const historyDepth = 50

// restored reads the branch's commit, which is empty if there is no branch, and puts back what that has lost.
func (b *Branch) restored(ctx context.Context, commit, backup string) (*Version, error) {
	tip := &Version{}
	var unreadable error
	if commit != "" {
		var err error
		if tip, err = b.load(ctx, commit); err != nil {
			return nil, err
		}
		if unreadable = b.parse(tip); unreadable != nil && !tip.lostItsFormat() {
			return nil, unreadable
		}
	}
	if tip.backup = backup; backup == commit {
		return tip, unreadable
	}
	witness, err := b.witness(ctx, backup)
	switch {
	case err != nil:
		return nil, err
	case witness != nil && (commit == "" || tip.lacks(witness.Remember())):
		return witness.inPlaceOf(tip), nil
	case commit == "":
		tip.State.Damaged = []model.Damage{damageAt(teamPath, model.Lock{},
			"the branch was deleted, and its backup cannot be read")}
		return tip, nil
	case witness == nil:
		if witness, err = b.otherWitness(ctx, tip, unreadable != nil); err != nil {
			return nil, err
		}
	}
	if witness == nil {
		return tip, unreadable
	}
	return tip, b.takeFiles(tip, witness)
}

// lostItsFormat reports whether a commit is a state whose format file names no version. It then has its meta.
func (v *Version) lostItsFormat() bool {
	_, err := parseFormat(v.contents[formatPath])
	return err != nil && unmarshal(v.contents[metaPath], &v.meta) && len(v.meta.Ops) > 0
}

// witness reads a commit that may hold an earlier state. It is nil if it holds none.
func (b *Branch) witness(ctx context.Context, commit string) (*Version, error) {
	if commit == "" {
		return nil, nil
	}
	version, err := b.load(ctx, commit)
	if _, isGit := errors.AsType[*git.Error](err); isGit || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	if err == nil && b.parse(version) == nil {
		return version, nil
	}
	return nil, nil
}

// stoppedBranch finds the backup of a branch on which somebody is held until a person resumes.
func (b *Branch) stoppedBranch(ctx context.Context, refs map[string]fetchedCommit) (string, error) {
	for _, ref := range slices.Sorted(maps.Keys(refs)) {
		if name, isBackup := strings.CutPrefix(ref, backupRefs); isBackup {
			other, err := b.witness(ctx, refs[ref].commit)
			if err != nil || other != nil && other.State.AwaitsResume() {
				return name, err
			}
		}
	}
	return "", nil
}

// otherWitness finds the latest state of a branch that has no backup.
func (b *Branch) otherWitness(ctx context.Context, tip *Version, unreadable bool) (*Version, error) {
	remembered := b.recall(true).version
	switch {
	case remembered != nil && remembered.meta.lastOp() == tip.meta.lastOp():
		return remembered, nil
	case !unreadable && len(tip.State.Damaged) == 0:
		return nil, nil
	}
	if err := b.fetchRefs(ctx, historyDepth, b.refspec()); err != nil {
		return nil, err
	}
	commit, err := b.git(ctx, nil, "rev-list", "-1", "--committer="+committer, tip.Commit)
	if err != nil {
		return nil, err
	}
	written, err := b.witness(ctx, strings.TrimSpace(string(commit)))
	if written == nil || remembered != nil && remembered.At().After(written.At()) {
		return remembered, err
	}
	return written, nil
}

// inPlaceOf makes a backup the version of a branch that was deleted or rewound. Other people's files stay.
func (v *Version) inPlaceOf(tip *Version) *Version {
	v.Commit, v.backup, v.whole = tip.Commit, v.Commit, true
	v.Restored = "the state branch was deleted or rewound, and is restored from its backup"
	for path, entry := range tip.files {
		if !isStateFile(path) && !isSegment(path) && path != digestPath {
			v.files[path] = entry
		}
	}
	return v
}

// takeFiles puts back the single files that an edit has spoilt. One from an older state may lack a hold or a claim,
// so it still counts as damaged.
func (b *Branch) takeFiles(tip, witness *Version) error {
	exact := tip.meta.lastOp() == "" || tip.meta.lastOp() == witness.meta.lastOp()
	damaged := tip.State.Damaged
	tip.putBack = map[string][]byte{}
	for path, data := range witness.contents {
		ofFile := func(d model.Damage) bool { return d.Path == path }
		damage, corrupt := list.Find(damaged, ofFile)
		switch {
		case slices.ContainsFunc(witness.State.Damaged, ofFile):
		case corrupt && damage.Lock.Item.IsZero(), exact && (corrupt || tip.lost(path, witness)):
			tip.putBack[path] = data
		}
	}
	for path, data := range tip.putBack {
		tip.contents[path], tip.files[path] = data, treeEntry{size: len(data)}
	}
	err := b.parse(tip)
	if !exact {
		tip.State.Damaged = damaged
	} else if paths := slices.Sorted(maps.Keys(tip.putBack)); len(paths) > 0 {
		tip.Restored = "an edit spoilt " + prose.Plural(len(paths), "file") + " on the state branch (" +
			strings.Join(list.Head(paths, 5), ", ") + "), which is undone"
	}
	return err
}

// lost reports whether an edit has deleted a file, or has left one that can be read and has lost a hold.
// The file of a chain that has ended may be deleted.
func (v *Version) lost(path string, witness *Version) bool {
	data, exists := v.contents[path]
	switch {
	case !exists:
		return !slices.ContainsFunc(witness.State.Chains, func(c model.Chain) bool {
			return c.Ended() && path == chainDir+c.Name+suffix
		})
	case path == formatPath:
		_, err := parseFormat(data)
		return err != nil
	case path != teamPath && !strings.HasPrefix(path, agentsDir):
		return false
	}
	var now, before struct {
		Seq   int64
		Holds []model.Hold
	}
	return unmarshal(data, &now) && unmarshal(witness.contents[path], &before) &&
		(now.Seq < before.Seq || len(now.Holds) < len(before.Holds))
}
