package statebranch

import (
	"bytes"
	"fmt"

	"example.com/gh-wake/internal/jsonsize"
)

// Past these a file is not one of ours, and reads as corrupt.
const (
	maxFileBytes   = 1 << 20
	maxFileDepth   = 32
	maxFileEntries = 20_000
)

// Past these the branch is refused. Git's objects are compressed and shared, so
// a small push can hold a huge file, or a billion small ones.
const (
	maxObjectBytes  = 16 << 20
	maxListingBytes = 2 << 20 // about 25,000 paths
	maxStateBytes   = 16 << 20
	maxStateEntries = 100_000
	// JSON holds no higher whole number exactly, and adding to this one cannot overflow.
	maxSeq = 1 << 53
)

var (
	errObjectTooLarge = fmt.Errorf("a file or folder of more than %d MiB", maxObjectBytes>>20)
	errTooManyPaths   = fmt.Errorf("so many files that their list passes the limit of %d MiB", maxListingBytes>>20)
	errStateTooLarge  = fmt.Errorf("more than %d MiB of state", maxStateBytes>>20)
	errTooManyEntries = fmt.Errorf("more than %d list entries", maxStateEntries)
)

func (b *Branch) overgrown(excess error) error {
	return fmt.Errorf("the branch %s holds %w; revert the commit that added this, "+
		"or name another branch under state-branch in .github/wake.yml", b.Name, excess)
}

// measure counts a state file's list entries, or says which limit it passes.
// Its length comes apart, since a file that is too large is not read.
func measure(data []byte, length int) (entries int, excess error) {
	switch size := jsonsize.Of(data); {
	case length > maxFileBytes:
		return 0, fmt.Errorf("it has more than %d MiB", maxFileBytes>>20)
	case size.Depth > maxFileDepth:
		return 0, fmt.Errorf("it is nested more than %d levels deep", maxFileDepth)
	case size.Entries > maxFileEntries:
		return 0, fmt.Errorf("it has more than %d list entries", maxFileEntries)
	default:
		return size.Entries, nil
	}
}

// checkWritable refuses a state that could not be read back.
func checkWritable(before, after map[string][]byte) error {
	var allBytes, allEntries, oldBytes int
	for _, data := range before {
		oldBytes += len(data)
	}
	for path, data := range after {
		entries, excess := measure(data, len(data))
		if excess != nil && !bytes.Equal(data, before[path]) {
			return fmt.Errorf(
				"%s was not stored, as %w; split it if it is a chain, or else delete it from the branch, "+
					"and push that commit to the branch's ref under %s too", path, excess, backupRefs)
		}
		allBytes, allEntries = allBytes+len(data), allEntries+entries
	}
	// Half is left for the log's end, the digest and what people have reformatted.
	if allBytes > oldBytes && (allBytes > maxStateBytes/2 || allEntries > maxStateEntries/2) {
		return fmt.Errorf("the state was not stored, as it has more than %d MiB or %d list entries; "+
			"delete the files of ended chains from the branch", maxStateBytes>>21, maxStateEntries/2)
	}
	return nil
}
