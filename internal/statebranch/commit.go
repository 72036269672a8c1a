package statebranch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/fault"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
	"example.com/gh-wake/wake/prose"
)

const (
	// After so many commits the history is dropped. The log stays.
	compactAfter = 1000
	builtRef     = "refs/wake/built"
	committer    = "gh-wake <" + Email + ">"
)

const digestPath = "README.md"

const (
	// Email is that of every commit. It belongs to no account.
	Email = "gh-wake@invalid"
	// PlainSubject is the message of a commit without events.
	PlainSubject = skipCI + "Update the state"
)

var (
	// ErrLostRace means that the branch has moved: read it and decide again.
	ErrLostRace = errors.New("another writer was faster")
	// ErrUnclear means that the push may or may not have landed: read the
	// branch and ask [Version.HasOp].
	ErrUnclear = errors.New("the push gave no clear answer")

	errRuleset = errors.New("a repository rule refuses the push")
)

// Change is what one commit stores.
type Change struct {
	Op     string // unique to this attempt
	At     time.Time
	State  model.State
	Events []model.Event
	Digest string // empty keeps the old one
	// Project has the paths of the default branch's files, where [Version.WantsProject].
	Project []string
	// Shared, if set, takes the place of [Version.Shared] in the same push. That fails if they have changed.
	Shared *[]model.SharedClaim
}

// Commit stores a change on top of base, if the branch is still there, and
// returns the new commit. With [ErrUnclear] that is the one that may have landed.
func (b *Branch) Commit(ctx context.Context, base *Version, change Change) (commit string, err error) {
	err = b.locked(ctx, func() error {
		compact := base.meta.Commits >= compactAfter
		commit, err = b.push(ctx, base, change, compact)
		if compact && errors.Is(err, errRuleset) {
			commit, err = b.push(ctx, base, change, false) // force pushes are forbidden, so the history stays
		}
		return err
	})
	return commit, err
}

func (b *Branch) push(ctx context.Context, base *Version, change Change, compact bool) (string, error) {
	next := &Version{State: change.State, meta: meta{
		At: change.At, Commits: base.meta.Commits%compactAfter + 1,
		Ops: list.Tail(list.With(base.meta.Ops, change.Op), keptOps), Origin: cmp.Or(base.meta.Origin, change.Op),
	}}
	files, err := edits(base, change, next.meta)
	if err != nil {
		return "", err
	}
	// The stream has one commit for each swap.
	var beside []byte
	swaps := []swap{{ref: "refs/heads/" + b.Name, from: base.Commit}}
	if change.Shared != nil {
		if beside, err = sharedStream(*change.Shared, change.At); err != nil {
			return "", err
		}
		swaps = append(swaps, swap{ref: claimsRef, from: base.Shared.Commit})
	}
	for _, segments := range base.dueVolumes() {
		beside = append(beside, base.volumeStream(next.meta, segments)...)
		swaps = append(swaps, swap{ref: volumeRef(next.meta, segments)})
		for _, path := range segments {
			files[path] = nil
		}
	}
	built, err := b.build(ctx, append(importStream(base, change, files, compact), beside...))
	if err != nil {
		return "", err
	}
	for i := range swaps {
		swaps[i].to = built[i]
	}
	commit := built[0]
	forced := []string{"+" + commit + ":" + backupRefs + b.Name}
	if base.unfetched { // the branch may have been rewound to it
		swaps, forced = append(swaps, swap{backupRefs + b.Name, base.backup, commit}), nil
	}
	err = b.pushAtomically(ctx, swaps, forced...)
	if errors.Is(err, ErrUnclear) {
		return commit, err
	} else if err != nil {
		return "", err
	}
	next.Commit, next.backup, next.contents = commit, commit, list.CloneMap(base.contents)
	maps.Copy(next.contents, files)
	maps.DeleteFunc(next.contents, func(path string, data []byte) bool { return data == nil || !isStateFile(path) })
	b.remember(next.Remember())
	if b.tip.commit, b.tip.shared = commit, base.Shared; change.Shared != nil {
		b.tip = soundTip{commit, model.SharedClaims{Commit: built[1], All: *change.Shared}, time.Now().Round(0)}
	}
	return commit, nil
}

// build runs git fast-import, and returns the commits whose marks the stream gets.
func (b *Branch) build(ctx context.Context, stream []byte) ([]string, error) {
	if err := b.prepareCache(); err != nil {
		return nil, err
	}
	built, err := b.git(ctx, append(stream, "done\n"...), "fast-import", "--quiet", "--force", "--done")
	if _, isGit := errors.AsType[*git.Error](err); isGit {
		return nil, fmt.Errorf("%w: %w", ErrUnclear, errors.Join(err, b.dropCache()))
	}
	return strings.Fields(string(built)), err
}

// swap moves a ref, if that is still at a commit. An empty one means that the ref does not exist.
type swap struct{ ref, from, to string }

// pushAtomically makes all of the swaps and pushes the further refspecs, or does nothing.
func (b *Branch) pushAtomically(ctx context.Context, swaps []swap, refspecs ...string) error {
	args := []string{"push", "--porcelain", "--no-verify", "--atomic"}
	for _, s := range swaps {
		// The lease names its commit: the bare option goes by a tracking ref, and has lost updates.
		args, refspecs = append(args, "--force-with-lease="+s.ref+":"+s.from), append(refspecs, s.to+":"+s.ref)
	}
	_, err := b.git(ctx, nil, slices.Concat(args, []string{"--", b.Remote}, refspecs)...)
	if failure, ok := errors.AsType[*git.Error](err); ok {
		return b.explainPush(failure)
	}
	return err
}

func (b *Branch) explainPush(failure *git.Error) error {
	switch {
	case failure.Says("GH013", "GH006", "hook declined", "rule violations"):
		return fault.Denied.Errorf("%w to %s: %s; exclude the branch from that rule, "+
			"add this token's account to its bypass list, or name another under state-branch in .github/wake.yml",
			errRuleset, b.Name, remoteWords(failure.Output))
	case failure.Says("stale info", "failed to update ref", "cannot lock ref", "fetch first", "incorrect old value",
		"reference already exists", "atomic transaction failed"):
		return ErrLostRace
	case failure.Denied():
		return fault.Denied.Errorf("this token cannot push to %s, so nothing was recorded; "+
			"it needs write access (in a workflow, the permission contents: write). GitHub said: %s",
			b.Name, remoteWords(failure.Output))
	}
	return fmt.Errorf("%w: %w", ErrUnclear, failure)
}

// remoteWords returns what the server said, or else all of git's output.
func remoteWords(output string) string {
	var words string
	for line := range strings.Lines(output) {
		if text, ok := strings.CutPrefix(line, "remote:"); ok {
			words += text
		}
	}
	return prose.OneLine(cmp.Or(words, output))
}

// edits returns the files that a change writes, with nil for those it deletes.
// Files that are not the state's, and entries that it left alone, keep their bytes.
func edits(base *Version, change Change, next meta) (map[string][]byte, error) {
	before, errBefore := encode(base.State)
	after, errAfter := encode(change.State)
	files, errLog := base.appendEvents(change.Events)
	metaFile, errMeta := marshal(next)
	if err := cmp.Or(errBefore, errAfter, checkWritable(before, after), errLog, errMeta); err != nil {
		return nil, err
	}
	maps.Copy(files, base.putBack)
	for _, damage := range base.State.Damaged {
		if damage.Lock.Item.IsZero() || !slices.Contains(change.State.Damaged, damage) {
			before[damage.Path] = nil
		}
	}
	for path := range before {
		if after[path] == nil {
			files[path] = nil
		}
	}
	for path, data := range after {
		if _, exists := base.files[path]; !exists || !bytes.Equal(data, before[path]) {
			files[path] = data
		}
	}
	if base.format < Format {
		// After this an older build refuses the branch, as it would drop what it does not know.
		files[formatPath], files[teamPath] = fmt.Appendln(nil, Format), after[teamPath]
	}
	maps.Copy(files, base.buildSwitches(change.Project))
	if change.Digest != "" {
		files[digestPath] = []byte(change.Digest)
	}
	files[metaPath] = metaFile
	return files, nil
}

func importStream(base *Version, change Change, files map[string][]byte, compact bool) []byte {
	var stream bytes.Buffer
	data := func(content []byte) { fmt.Fprintf(&stream, "data %d\n%s\n", len(content), content) }
	stream.WriteString(commitHeader(builtRef, change.At, subject(change.Events)))
	parent := base.Commit
	if parent == "" && base.whole {
		parent = base.backup
	}
	if parent != "" && !compact {
		fmt.Fprintf(&stream, "from %s\n", parent)
	}
	if compact || base.whole {
		stream.WriteString("deleteall\n")
		for _, path := range slices.Sorted(maps.Keys(base.files)) {
			if entry := base.files[path]; entry.id != "" {
				fmt.Fprintf(&stream, "M %s %s %s\n", entry.mode, entry.id, quotePath(path))
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if files[path] == nil {
			fmt.Fprintf(&stream, "D %s\n", quotePath(path))
		} else {
			fmt.Fprintf(&stream, "M 100644 inline %s\n", quotePath(path))
			data(files[path])
		}
	}
	stream.WriteString(commitEnd)
	return stream.Bytes()
}

func commitHeader(ref string, at time.Time, message string) string {
	return fmt.Sprintf("reset %s\ncommit %[1]s\nmark :1\ncommitter %s %d +0000\ndata %d\n%s\n", ref, committer,
		at.Unix(), len(message), message)
}

const commitEnd = "\nget-mark :1\n"

var pathEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quotePath(path string) string { return `"` + pathEscapes.Replace(path) + `"` }

// subject names no item, since GitHub would show each such commit on that
// item's timeline.
func subject(events []model.Event) string {
	if len(events) == 0 {
		return PlainSubject + "\n"
	}
	text := strings.TrimSpace(string(events[0].Type) + " " + string(events[0].Agent))
	if len(events) > 1 {
		text += fmt.Sprintf(" and %d more", len(events)-1)
	}
	return skipCI + text + "\n"
}
