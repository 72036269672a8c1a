package git

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

// The modes of a tree's entries that are not plain files.
const (
	ModeLink      = "120000"
	ModeSubmodule = "160000"
)

// EmptyTree is known to every repository.
const EmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

// Entry is a file in a tree. The zero value is no file.
type Entry struct{ Mode, ID string }

// IsFile reports whether the entry is a plain file.
func (e Entry) IsFile() bool { return strings.HasPrefix(e.Mode, "100") }

// Change is a path that differs between two trees. A rename is two changes.
type Change struct {
	Path     string
	Old, New Entry
}

// Changes compares two commits or trees.
func (s Script) Changes(from, to string) (changes []Change) {
	fields := s.Records("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to, "--")
	for i := 0; i+1 < len(fields); i += 2 {
		meta := strings.Fields(strings.TrimPrefix(fields[i], ":"))
		changes = append(changes, Change{fields[i+1], entry(meta[0], meta[2]), entry(meta[1], meta[3])})
	}
	return changes
}

func entry(mode, id string) Entry {
	if mode == "000000" {
		return Entry{}
	}
	return Entry{mode, id}
}

// Object is an object's header.
type Object struct {
	ID, Type string
	Size     int64
}

// Objects returns all that a range adds, without reading any file's content.
func (s Script) Objects(r Range) (objects []Object) {
	listing := Join(s.List(r, "--objects"), "\n")
	if listing == "" {
		return nil
	}
	// With %(rest), git does not take the path on each line for a part of the name.
	headers := s.Feed(listing, "cat-file", "--buffer",
		"--batch-check=%(objectname) %(objecttype) %(objectsize) %(rest)")
	for _, line := range Split(headers, "\n") {
		fields := strings.SplitN(line, " ", 4)
		if len(fields) < 4 {
			s.Fail(&Error{"cat-file", line})
			return nil
		}
		size, _ := strconv.ParseInt(fields[2], 10, 64) // git wrote it
		objects = append(objects, Object{fields[0], fields[1], size})
	}
	return objects
}

// Reader reads many objects through one process.
type Reader struct {
	script  Script
	ask     *os.File
	answers *bufio.Reader
	close   func()
}

// Reader starts that process. A failure to read ends the script.
func (s Script) Reader() *Reader {
	questions, ask, err := os.Pipe()
	if s.Fail(err); err != nil {
		return &Reader{script: s, close: func() {}}
	}
	answers, out := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		out.CloseWithError(s.Repo.Stream(s.ctx, questions, out, "cat-file", "--batch"))
		_ = questions.Close()
	}()
	return &Reader{s, ask, bufio.NewReader(answers), func() { _, _ = ask.Close(), answers.Close(); <-done }}
}

// Close ends the process.
func (r *Reader) Close() { r.close() }

// Read returns an object's content. The caller must know that it is not too large.
func (r *Reader) Read(id string) string {
	if r.script.Err() != nil {
		return ""
	}
	_, _ = fmt.Fprintln(r.ask, id) // the missing answer tells why this failed
	header, err := r.answers.ReadString('\n')
	var kind string
	var size int64
	if _, unknown := fmt.Sscan(header, &id, &kind, &size); err == nil && unknown != nil {
		err = &Error{"cat-file", header}
	}
	var content strings.Builder
	if err == nil {
		content.Grow(int(size) + 1)
		_, err = io.CopyN(&content, r.answers, size+1)
	}
	r.script.Fail(err)
	return strings.TrimSuffix(content.String(), "\n")
}

// Sizes returns the sizes of those objects that exist.
func (s Script) Sizes(ids []string) map[string]int64 {
	sizes := map[string]int64{}
	if len(ids) == 0 {
		return sizes
	}
	answers := s.Feed(Join(ids, "\n"), "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
	for _, line := range Split(answers, "\n") {
		id, text, _ := strings.Cut(line, " ")
		if size, err := strconv.ParseInt(text, 10, 64); err == nil {
			sizes[id] = size
		}
	}
	return sizes
}
