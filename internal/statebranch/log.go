package statebranch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/wake/list"
	"example.com/gh-wake/wake/model"
)

// One growing file would be stored anew with every commit.
const (
	segmentEvents  = 200
	folderSegments = 100
)

func segmentPath(seq int64) string {
	segment := (seq - 1) / segmentEvents
	return fmt.Sprintf("log/%04d/%09d.jsonl", segment/folderSegments, segment*segmentEvents+1)
}

// segmentStart returns a segment's first sequence number, or zero for any other file.
func segmentStart(path string) int64 {
	seq, err := strconv.ParseInt(strings.TrimSuffix(path[strings.LastIndex(path, "/")+1:], ".jsonl"), 10, 64)
	if err != nil || seq < 1 || seq >= maxSeq || segmentPath(seq) != path {
		return 0
	}
	return seq
}

func isSegment(path string) bool { return segmentStart(path) > 0 }

// lastSeq returns a number after which new events go into the newest segment
// or a later one, even if none of its lines can be read.
func lastSeq(path string, segment []byte) int64 {
	seq := max(0, segmentStart(path)-1)
	for _, event := range parseSegment(segment) {
		seq = max(seq, event.Seq)
	}
	return seq
}

// parseSegment skips a line that it cannot read, and the start of a file with far too many.
func parseSegment(data []byte) (events []model.Event) {
	surplus := bytes.Count(data, []byte("\n")) - 2*segmentEvents
	for line := range bytes.Lines(data) {
		var event model.Event
		if surplus--; surplus < 0 && unmarshal(line, &event) && event.Seq > 0 && event.Seq < maxSeq {
			events = append(events, event)
		}
	}
	return events
}

// Recent returns the latest events, oldest first: at least a segment's worth, if there are so many.
func (v *Version) Recent() []model.Event {
	return append(parseSegment(v.olderLog), parseSegment(v.lastLog)...)
}

// appendEvents returns the segments that some new events change.
func (v *Version) appendEvents(events []model.Event) (map[string][]byte, error) {
	segments := map[string][]byte{}
	for _, event := range events {
		path := segmentPath(event.Seq)
		if _, exists := v.files[path]; exists && segments[path] == nil {
			segments[path] = append(bytes.Clone(bytes.TrimRight(v.lastLog, "\n")), '\n')
		}
		line, err := json.Marshal(event)
		if err != nil {
			return nil, fmt.Errorf("writing the log: %w", err)
		}
		segments[path] = append(append(segments[path], line...), '\n')
	}
	return segments, nil
}

// Log returns a version's events, oldest first: the last n, or all if n is zero.
func (b *Branch) Log(ctx context.Context, version *Version, n int) (events []model.Event, err error) {
	paths := version.segments()
	beginsHere := len(paths) == 0 || segmentStart(paths[0]) == 1
	if n > 0 {
		paths = list.Tail(paths, n/segmentEvents+2)
	}
	err = b.locked(ctx, func() (err error) {
		events, err = b.events(ctx, version, paths)
		return err
	})
	if err == nil && !beginsHere && (n == 0 || len(events) < n) {
		var older []model.Event
		older, err = b.older(ctx, version, max(n-len(events), 0))
		// A volume may be newer than the version, or repeat another.
		events = append(events, list.Only(older, func(e model.Event) bool { return e.Seq < segmentStart(paths[0]) })...)
		slices.SortStableFunc(events, func(x, y model.Event) int { return cmp.Compare(x.Seq, y.Seq) })
		events = slices.CompactFunc(events, func(x, y model.Event) bool { return x.Seq == y.Seq })
	}
	return list.Tail(events, cmp.Or(n, len(events))), err
}

// events reads some of a version's segments.
func (b *Branch) events(ctx context.Context, version *Version, paths []string) (events []model.Event, _ error) {
	for len(paths) > 0 {
		batch := version.fitting(paths)
		segments, err := b.contents(ctx, version, batch)
		if err != nil {
			return nil, err
		}
		for _, path := range batch {
			events = append(events, parseSegment(segments[path])...)
		}
		paths = paths[len(batch):]
	}
	return events, nil
}
