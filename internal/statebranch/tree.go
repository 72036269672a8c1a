package statebranch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/wake/list"
)

type treeEntry struct {
	mode, id string
	size     int
}

// list reads which files a fetched commit has.
func (b *Branch) list(ctx context.Context, commit string) (*Version, error) {
	version := &Version{Commit: commit, files: map[string]treeEntry{}}
	// With -t, endless empty folders count too.
	listing, err := b.git(ctx, nil, "ls-tree", "-r", "-t", "-l", "-z", commit)
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && fields[1] == "blob" {
			size, _ := strconv.Atoi(fields[3]) // git prints a number for every blob
			version.files[path] = treeEntry{fields[0], fields[2], size}
		}
	}
	return version, err
}

// load reads a fetched commit: every file of the state, and the log's end. It decodes nothing.
func (b *Branch) load(ctx context.Context, commit string) (*Version, error) {
	version, err := b.list(ctx, commit)
	if err != nil {
		return nil, err
	}
	wanted := append(list.Only(slices.Collect(maps.Keys(version.files)), isStateFile), digestPath)
	var olderLog, lastLog string
	for _, path := range version.segments() {
		olderLog, lastLog = lastLog, path
	}
	if wanted = append(wanted, olderLog, lastLog); len(version.fitting(wanted)) < len(wanted) {
		return nil, b.overgrown(errStateTooLarge)
	}
	contents, err := b.contents(ctx, version, wanted)
	if err != nil {
		return nil, err
	}
	b.blobs = map[string][]byte{}
	for path, data := range contents {
		b.blobs[version.files[path].id] = data
	}
	version.Digest, version.olderLog, version.lastLog = string(contents[digestPath]), contents[olderLog],
		contents[lastLog]
	for _, path := range []string{digestPath, olderLog, lastLog} {
		delete(contents, path)
	}
	version.contents, version.lastLogPath = contents, lastLog
	return version, nil
}

// parse decodes what was loaded.
func (b *Branch) parse(v *Version) error {
	if err := v.decode(b.Name, v.contents); errors.Is(err, errTooManyEntries) {
		return b.overgrown(err)
	} else if err != nil {
		return err
	}
	// Sequence numbers go on rising even if the team's file was lost.
	v.State.Team.Seq = max(v.State.Team.Seq, lastSeq(v.lastLogPath, v.lastLog))
	return nil
}

// fitting returns as many of the paths, from the first on, as may be read at once.
func (v *Version) fitting(paths []string) []string {
	total := 0
	for i, path := range paths {
		if size := v.files[path].size; size <= maxFileBytes {
			total += size
		}
		if total > maxStateBytes {
			return paths[:i]
		}
	}
	return paths
}

// contents returns some files of a version. One that is too large is empty.
func (b *Branch) contents(ctx context.Context, version *Version, paths []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	var missing []string
	var request bytes.Buffer
	for _, path := range paths {
		entry, exists := version.files[path]
		if data, cached := b.blobs[entry.id]; cached || exists && entry.size > maxFileBytes {
			contents[path] = data
		} else if exists {
			missing = append(missing, path)
			fmt.Fprintln(&request, entry.id)
		}
	}
	if len(missing) == 0 {
		return contents, nil
	}
	answer, err := b.git(ctx, request.Bytes(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for _, path := range missing {
		header, rest, _ := bytes.Cut(answer, []byte("\n"))
		size := version.files[path].size
		if !bytes.HasSuffix(header, fmt.Appendf(nil, " blob %d", size)) || len(rest) <= size {
			return nil, &git.Error{Verb: "cat-file", Output: string(header)}
		}
		contents[path], answer = rest[:size:size], rest[size+1:]
	}
	return contents, nil
}
