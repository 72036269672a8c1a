package statebranch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// Every run of the Action downloads the whole branch, so the log's older segments leave it. They go into volumes,
// which only readers of the log fetch. A volume is a commit without a parent, under a ref of its own, so writing one
// needs none of the others. It is pushed together with the commit that drops its segments.

// VolumeRefs begins the names of the volumes' refs.
const VolumeRefs = "refs/wake/log/"

const (
	volumeSegments = 10
	// The branch keeps those that [Version.Recent] reads.
	keptSegments = 2
	// The long log of an earlier version leaves in steps, as each ref is an argument of git.
	volumesAtOnce  = 100
	builtVolumeRef = "refs/wake/built-volume"
)

func (v *Version) segments() []string {
	return list.Only(slices.Sorted(maps.Keys(v.files)), isSegment)
}

// dueVolumes returns the segments that leave with the next commit.
func (v *Version) dueVolumes() [][]string {
	paths := v.segments()
	volumes := min(max(len(paths)-keptSegments, 0)/volumeSegments, volumesAtOnce)
	return slices.Collect(slices.Chunk(paths[:volumes*volumeSegments], volumeSegments))
}

// volumesOf tells the volumes of one set-up from those of another branch, or of one that was deleted.
func volumesOf(m meta) string { return VolumeRefs + model.ShortHash(m.Origin) + "/" }

// volumeRef has the operation's id, so that a branch that was rewound overwrites none.
func volumeRef(m meta, segments []string) string {
	return fmt.Sprintf("%s%09d-%s", volumesOf(m), segmentStart(segments[0]), model.ShortHash(m.lastOp()))
}

func (v *Version) volumeStream(m meta, segments []string) []byte {
	stream := bytes.NewBufferString(commitHeader(builtVolumeRef, m.At, skipCI+"Log\n"))
	for _, path := range segments {
		fmt.Fprintf(stream, "M 100644 %s %s\n", v.files[path].id, path)
	}
	return append(stream.Bytes(), commitEnd...)
}

// older returns the events that have left a version's branch, until it has n, or all if n is zero.
func (b *Branch) older(ctx context.Context, version *Version, n int) (events []model.Event, err error) {
	// A cache of their own outlasts that of the state, which is made anew now and then.
	shelf := &Branch{Name: b.Name, Remote: b.Remote, Git: b.Git.In(b.Git.Dir + ".log")}
	refs := volumesOf(version.meta)
	err = shelf.reading(ctx, func() error {
		_, errFetch := shelf.git(ctx, nil, "fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--",
			b.Remote, "+"+refs+"*:"+refs+"*")
		listing, err := shelf.git(ctx, nil, "for-each-ref", "--sort=-refname", "--format=%(objectname)", refs)
		if events, err = nil, cmp.Or(errFetch, err); err != nil {
			return err
		}
		for commit := range strings.FieldsSeq(string(listing)) {
			volume, err := shelf.list(ctx, commit)
			if err != nil {
				return err
			}
			found, err := shelf.events(ctx, volume, list.Head(volume.segments(), volumeSegments))
			if events = append(events, found...); err != nil || n > 0 && len(events) >= n {
				return err
			}
		}
		return nil
	})
	return events, err
}
