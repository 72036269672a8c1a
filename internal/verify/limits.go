package verify

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/gh-wake/internal/pause"
	"example.com/gh-wake/wake/list"
)

const (
	// A command that prints more is ended. Of less, the start and the end are kept.
	maxOutputBytes       = 64 << 20
	headBytes, tailBytes = 2 << 20, 512 << 10
	// Of a command that a limit has ended, so much of each end is read.
	cutShortBytes = 32 << 10

	leftOut = "\n[…]\n"
)

// Tests lower these.
var (
	// A run may take half of a disk's free space, and never more than this.
	maxDiskBytes uint64 = 20 << 30
	diskCheck           = 200 * time.Millisecond
)

// output holds what one command prints, in bounded space.
type output struct {
	stop       context.CancelCauseFunc
	head, tail []byte
	size       int
}

func (o *output) Write(data []byte) (int, error) {
	if o.size += len(data); o.size > maxOutputBytes {
		o.stop(overLimit(fmt.Sprintf("printed more than %d MiB", maxOutputBytes>>20)))
	}
	room := min(len(data), headBytes-len(o.head))
	if o.head, o.tail = append(o.head, data[:room]...), append(o.tail, data[room:]...); len(o.tail) > 2*tailBytes {
		o.tail = append(o.tail[:0], o.tail[len(o.tail)-tailBytes:]...)
	}
	return len(data), nil
}

func (o *output) String() string {
	if o.size == len(o.head)+len(o.tail) {
		return strings.ToValidUTF8(string(o.head)+string(o.tail), "\ufffd")
	}
	return strings.ToValidUTF8(joinEnds(string(o.head), string(o.tail)), "\ufffd")
}

// ends keeps so many bytes of each end of a text.
func ends(text string, each int) string {
	if len(text) <= 2*each {
		return text
	}
	return joinEnds(text[:each], text[len(text)-each:])
}

// joinEnds drops the lines that were cut, as half a secret would not be known for one.
func joinEnds(head, tail string) string {
	_, tail, _ = strings.Cut(tail, "\n")
	return head[:max(0, strings.LastIndexByte(head, '\n'))] + leftOut + tail
}

// watchDisks ends a run that fills the disk of one of some folders, or the memory that holds its /tmp and /dev/shm.
// It goes by the free space, which also counts files that are deleted and still open.
func watchDisks(ctx context.Context, stop context.CancelCauseFunc, dirs ...string) {
	measure := func() []uint64 { return append(list.Map(dirs, freeBytes), freeForFilesInMemory()) }
	before := measure()
	for pause.For(ctx, diskCheck) == nil {
		for i, free := range measure() {
			if allowed := min(before[i]/2, maxDiskBytes); free < before[i]-allowed {
				stop(overLimit(fmt.Sprintf("filled more than %d MiB with files", allowed>>20)))
			}
		}
	}
}
