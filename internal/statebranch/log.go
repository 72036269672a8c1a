package statebranch

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/gh-wake/wake"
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

func isSegment(path string) bool {
	return strings.HasPrefix(path, "log/") && strings.HasSuffix(path, ".jsonl")
}

// parseSegment skips a line that it cannot read.
func parseSegment(data []byte) (events []wake.Event) {
	for line := range bytes.Lines(data) {
		var event wake.Event
		if unmarshal(line, &event) && event.Seq > 0 {
			events = append(events, event)
		}
	}
	return events
}

// appendEvents returns the segments that some new events change.
func (v *Version) appendEvents(events []wake.Event) (map[string][]byte, error) {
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
func (b *Branch) Log(ctx context.Context, version *Version, n int) (events []wake.Event, err error) {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(version.files)), func(path string) bool { return !isSegment(path) })
	if n > 0 {
		paths = paths[max(0, len(paths)-n/segmentEvents-2):]
	}
	err = b.locked(ctx, func() error {
		segments, err := b.contents(ctx, version, paths)
		for _, path := range paths {
			events = append(events, parseSegment(segments[path])...)
		}
		return err
	})
	if n > 0 {
		events = events[max(0, len(events)-n):]
	}
	return events, err
}
