// Package hostile reads and changes a folder that an agent can write. Anything in it
// may be a link that leads out, a named pipe, or without the rights to change it.
package hostile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

const maxText = 64 << 20

// Folder is such a folder. Names in it are written with slashes. The root keeps every name inside,
// but only the methods of this package neither wait on a pipe nor fail for want of rights.
type Folder struct{ *os.Root }

// Open opens a folder whose own place no agent can write.
func Open(dir string) (Folder, error) {
	root, err := os.OpenRoot(dir)
	return Folder{root}, err
}

// RemoveAll is [os.RemoveAll] for what a command has made read-only, as Go does with its modules.
func RemoveAll(dir string) error {
	parent, err := Open(filepath.Dir(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer parent.Close()
	return parent.removeLocked(filepath.Base(dir))
}

// Close lets go of the folder.
func (f Folder) Close() { _ = f.Root.Close() } // nothing is written through it

// open does not wait for the writer of a named pipe.
func (f Folder) open(name string) (*os.File, error) {
	return f.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// File opens a plain file.
func (f Folder) File(name string) (*os.File, error) {
	file, err := f.open(name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(fmt.Errorf("%s is no plain file", name), file.Close())
	}
	return file, nil
}

// Text returns a plain file's content, or nothing. Of a huge file it returns only the end.
func (f Folder) Text(name string) string { return string(f.Tail(name, maxText)) }

// Tail returns at most count bytes from the end of a plain file, and nil for anything else.
func (f Folder) Tail(name string, count int64) []byte {
	file, err := f.File(name)
	if err != nil {
		return nil
	}
	return End(file, count)
}

// End returns at most count bytes from the end of a file, and closes it.
func End(file *os.File, count int64) []byte {
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-count, io.SeekEnd) // fails on a shorter file, which is then read whole
	tail, _ := io.ReadAll(io.LimitReader(file, count))
	return tail
}

// Names lists at most count entries of a folder, or all for a count of zero. Anything else has none.
func (f Folder) Names(name string, count int) []string {
	dir, err := f.open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(count)
	return names
}

// Type returns the type of an entry itself, and false if there is none.
func (f Folder) Type(name string) (fs.FileMode, bool) {
	info, err := f.Lstat(name)
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

// IsDir reports whether a name is a folder, and no link to one.
func (f Folder) IsDir(name string) bool {
	kind, _ := f.Type(name)
	return kind.IsDir()
}

// Entries returns what is in a folder, by name. A link to a folder is an error.
func (f Folder) Entries(dir string) ([]fs.DirEntry, error) {
	if !f.IsDir(dir) {
		return nil, fmt.Errorf("%s is no folder", dir)
	}
	return fs.ReadDir(f.FS(), dir)
}

// List is [Folder.Entries] for where an error means that there are none.
func (f Folder) List(dir string) []fs.DirEntry {
	entries, _ := f.Entries(dir)
	return entries
}

// Target returns where a link leads, and nothing for anything else.
func (f Folder) Target(name string) string {
	target, _ := f.Readlink(name)
	return target
}

// Remove removes an entry with all that is below it. A link in the place of a parent goes instead.
func (f Folder) Remove(name string) error {
	parent := "."
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		parent = path.Join(parent, part)
		if kind, exists := f.Type(parent); exists && !kind.IsDir() {
			return f.Root.Remove(parent)
		}
		_ = f.Chmod(parent, 0o700) // the removal tells if it mattered
	}
	return f.removeLocked(name)
}

func (f Folder) removeLocked(name string) error {
	if f.RemoveAll(name) == nil {
		return nil
	}
	f.unlock(name)
	return f.RemoveAll(name)
}

func (f Folder) unlock(name string) {
	if f.IsDir(name) {
		_ = f.Chmod(name, 0o700) // the removal tells if it mattered
		for _, entry := range f.Names(name, 0) {
			f.unlock(path.Join(name, entry))
		}
	}
}

// MakeDir makes a folder and its parents real and writable, in place of whatever else has their names.
func (f Folder) MakeDir(name string) error {
	if name == "." {
		return nil
	} else if err := f.MakeDir(path.Dir(name)); err != nil {
		return err
	}
	if f.IsDir(name) {
		return f.Chmod(name, 0o700)
	}
	return errors.Join(f.Remove(name), f.Mkdir(name, 0o700))
}

// Clear frees a name, and makes its parents.
func (f Folder) Clear(name string) error {
	if err := f.MakeDir(path.Dir(name)); err != nil {
		return err
	}
	return f.Remove(name)
}

// Write makes a new file in place of whatever has its name.
func (f Folder) Write(name string, data []byte) error {
	if err := f.Clear(name); err != nil {
		return err
	}
	return f.Add(name, 0o600, bytes.NewReader(data))
}

// Add makes a file under a name that is free, and leaves no part of it after a failure.
func (f Folder) Add(name string, mode fs.FileMode, content io.Reader) error {
	file, err := f.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, f.Root.Remove(name))
	}
	return nil
}

// Link makes a symbolic link in place of whatever has its name.
func (f Folder) Link(name, target string) error {
	if err := f.Clear(name); err != nil {
		return err
	}
	return f.Symlink(target, name)
}
