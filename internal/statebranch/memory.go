package statebranch

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"os"
	"slices"

	"example.com/gh-wake/internal/atomicfile"
	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Memory is what a machine last knew of the branch. The zero Memory knows nothing.
type Memory struct {
	State model.State
	// MayBeUninstalled means that both the branch and its backup have gone, as they do when a team removes gh-wake.
	MayBeUninstalled bool

	header  memoryHeader
	version *Version
}

// memoryHeader starts the memory's file, which goes on with the state's files. It is all that most reads need.
type memoryHeader struct {
	Remote, Branch, Commit string
	Meta                   meta
	Seq                    int64
	BackedUp               bool
}

// Remember returns the memory of a version.
func (v *Version) Remember() Memory {
	return Memory{State: v.State, version: v, header: memoryHeader{
		Commit: v.Commit, Meta: v.meta, Seq: v.State.Team.Seq, BackedUp: v.backup != "",
	}}
}

// lacks reports whether the branch was deleted or rewound since. A shallow copy
// has no history to ask, so this goes by the operation ids.
func (v *Version) lacks(m Memory) bool {
	known := m.header
	if len(known.Meta.Ops) == 0 || v.HasOp(known.Meta.lastOp()) {
		return false
	}
	crowdedOut := len(v.meta.Ops) == keptOps && !slices.ContainsFunc(known.Meta.Ops, v.HasOp) &&
		v.State.Team.Seq >= known.Seq
	return !crowdedOut
}

// Adopt makes the next commit the heir of what the branch [Version.Lacks], which its state must then hold.
func (v *Version) Adopt() {
	known := v.Lacks.header.Meta
	v.meta.Ops = slices.Concat(list.Without(known.Ops, v.HasOp), v.meta.Ops, []string{known.lastOp()})
	v.meta.Origin = cmp.Or(v.meta.Origin, known.Origin)
}

// compareWithMemory remembers a version, unless that has lost what was remembered before.
func (b *Branch) compareWithMemory(v *Version) {
	known := b.recall(false)
	running, origin := b.seen.version != nil, known.header.Meta.Origin
	switch setUpAnew := origin != "" && v.meta.Origin != "" && v.meta.Origin != origin; {
	case v.lacks(known) && (running || !setUpAnew):
		if known = b.recall(true); known.version != nil {
			known.MayBeUninstalled = !running && v.Commit == "" && v.backup == "" && known.header.BackedUp
			v.Lacks = &known
		}
	case v.Commit == known.header.Commit:
		b.seen = v.Remember()
	case v.Commit != "" && !slices.ContainsFunc(v.State.Damaged, model.Damage.MayHaveHeld):
		b.remember(v.Remember())
	}
}

// The file lies beside the cache, which is made anew now and then.
func (b *Branch) memoryPath() string { return b.Git.Dir + ".memory" }

func (b *Branch) remember(m Memory) {
	m.header.Remote, m.header.Branch, b.seen = b.Remote, b.Name, m
	var file bytes.Buffer
	encoder := gob.NewEncoder(&file)
	if encoder.Encode(m.header) != nil || encoder.Encode(m.version.contents) != nil ||
		atomicfile.Write(b.memoryPath(), file.Bytes()) != nil {
		_ = os.Remove(b.memoryPath()) // a full disk must not stop the work, nor leave an older memory
	}
}

// recall returns the machine's memory, or else this process's. Only a whole one has its state.
func (b *Branch) recall(whole bool) Memory {
	var m Memory
	if file, err := os.Open(b.memoryPath()); err == nil {
		defer func() { _ = file.Close() }()
		decoder, version := gob.NewDecoder(file), &Version{}
		switch {
		case decoder.Decode(&m.header) != nil || m.header.Remote != b.Remote || m.header.Branch != b.Name:
		case !whole:
			return m
		case decoder.Decode(&version.contents) == nil && b.parse(version) == nil:
			m.State, m.version = version.State, version
			return m
		}
	}
	return b.seen
}
