// Package lfs moves the files of Git LFS between GitHub and a workspace. It talks only to the
// repository's own server, whatever a branch's .lfsconfig says, and takes files out of a workspace by their hash.
package lfs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/gh-wake/internal/git"
	"example.com/gh-wake/internal/hostile"
	"example.com/gh-wake/internal/proof"
)

const (
	// maxFile is the most that every plan of GitHub takes, in bytes.
	maxFile    = 2 << 30
	maxPointer = 1024
)

// errNotInstalled is returned where files would have to be moved.
var errNotInstalled = errors.New("the work has files in Git LFS, but git-lfs is not installed; install git-lfs")

// Pointer stands for a file.
type Pointer struct {
	Hash string
	Size int64
}

var pointerText = regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\r?\n(?:.*\n)*?` +
	`oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,18})\s*$`)

// parse reads a pointer.
func parse(text string) (Pointer, bool) {
	if len(text) > maxPointer {
		return Pointer{}, false
	}
	match := pointerText.FindStringSubmatch(text)
	if match == nil {
		return Pointer{}, false
	}
	size, _ := strconv.ParseInt(match[2], 10, 64) // the pattern bounds it
	return Pointer{match[1], size}, true
}

// in returns the name of the file in a repository's folder.
func (p Pointer) in(gitDir string) string {
	return path.Join(filepath.ToSlash(gitDir), "lfs", "objects", p.Hash[:2], p.Hash[2:4], p.Hash)
}

// copy reports whether what it copied is the pointer's file.
func (p Pointer) copy(to io.Writer, from io.Reader) bool {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, p.Size+1))
	return err == nil && size == p.Size && hex.EncodeToString(hash.Sum(nil)) == p.Hash
}

// Same reports whether a blob is the pointer of a file.
func Same(s git.Script, blob string, file *os.File) bool {
	if s.Sizes([]string{blob})[blob] > maxPointer {
		return false
	}
	pointer, ok := parse(s.Feed("", "cat-file", "blob", blob))
	return ok && pointer.copy(io.Discard, file)
}

// Installed reports whether git-lfs is on the PATH.
func Installed() bool {
	_, err := exec.LookPath("git-lfs")
	return err == nil
}

// Used reports whether a commit tracks files with LFS.
func Used(s git.Script, commit string) bool {
	return s.Works("grep", "--quiet", "-E", "^[^#]*filter=lfs", commit, "--", ":(glob)**/.gitattributes")
}

// Added returns the pointers that a range adds.
func Added(s git.Script, r git.Range) (pointers []Pointer) {
	reader := s.Reader()
	defer reader.Close()
	for _, object := range s.Objects(r) {
		// No pointer is shorter than its two fixed lines.
		if object.Type == "blob" && object.Size > 120 && object.Size <= maxPointer {
			if pointer, ok := parse(reader.Read(object.ID)); ok {
				pointers = append(pointers, pointer)
			}
		}
	}
	return pointers
}

// Store holds the files for one workspace. git-lfs finds them beside the objects that a repository borrows.
type Store struct {
	Remote string
	Mirror string // the repository that has the files from GitHub
	Own    string // the repository that has the files which the agent added
}

func (st Store) script(s git.Script, gitDir string) git.Script {
	url := strings.TrimSuffix(st.Remote, ".git") + ".git/info/lfs"
	if filepath.IsAbs(st.Remote) {
		url = "file://" + filepath.ToSlash(st.Remote)
	}
	return s.On(s.Repo.With("remote.origin.url", st.Remote).With("lfs.url", url).With("lfs.pushurl", url).
		With("lfs.storage", filepath.Join(gitDir, "lfs")).With("lfs.locksverify", "false"))
}

// Fetch downloads the files of a commit.
func (st Store) Fetch(s git.Script, commit string) {
	st.script(s, st.Mirror).Run("lfs", "fetch", "origin", commit)
}

// Take copies a file out of an agent's repository, if that has it whole.
func (st Store) Take(from hostile.Folder, gitDir string, p Pointer) error {
	if _, err := os.Stat(p.in(st.Own)); err == nil || p.Size > maxFile {
		return nil
	}
	source, err := from.File(p.in(gitDir))
	if err != nil {
		return nil // the guard refuses the pointer
	}
	defer func() { _ = source.Close() }()
	if err := os.MkdirAll(path.Dir(p.in(st.Own)), 0o700); err != nil {
		return err
	}
	target, err := os.CreateTemp(filepath.Join(st.Own, "lfs"), "taking-")
	if err != nil {
		return err
	}
	if whole := p.copy(target, source); errors.Join(target.Sync(), target.Close()) != nil || !whole {
		return os.Remove(target.Name())
	}
	return os.Rename(target.Name(), p.in(st.Own))
}

// Read returns the start of the file behind a pointer, and any other text as it is. It is false for a missing file.
func (st Store) Read(text string) (string, bool) {
	pointer, ok := parse(text)
	if !ok {
		return text, true
	}
	file, err := os.Open(pointer.in(st.Own))
	if err != nil {
		_, err = os.Stat(pointer.in(st.Mirror))
		return "", err == nil
	}
	defer func() { _ = file.Close() }()
	start, err := io.ReadAll(io.LimitReader(file, proof.MaxFile))
	return string(start), err == nil
}

// Upload sends the files that the agent added in a range.
func (st Store) Upload(s git.Script, r git.Range) {
	if _, err := os.Stat(filepath.Join(st.Own, "lfs", "objects")); err != nil {
		return
	}
	var hashes []string
	for _, pointer := range Added(s, r) {
		if _, err := os.Stat(pointer.in(st.Own)); err == nil {
			hashes = append(hashes, pointer.Hash)
		}
	}
	if len(hashes) > 0 && !Installed() {
		s.Fail(errNotInstalled)
	}
	for some := range slices.Chunk(hashes, 100) {
		st.script(s, st.Own).Run(append([]string{"lfs", "push", "--object-id", "origin"}, some...)...)
	}
}
