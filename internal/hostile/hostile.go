// Package hostile reads and changes a folder that an agent can write. Anything in it
// may be a link that leads out, a named pipe, or without the rights to change it.
package hostile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// Folder is such a folder. Names in it are written with slashes.
type Folder struct{ root *os.Root }

// Open opens a folder whose own place no agent can write.
func Open(dir string) (Folder, error) {
	root, err := os.OpenRoot(dir)
	return Folder{root}, err
}

// Of returns the folder of an open root.
func Of(root *os.Root) Folder { return Folder{root} }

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
func (f Folder) Close() { _ = f.root.Close() } // nothing is written through it

// open does not wait for the writer of a named pipe.
func (f Folder) open(name string) (*os.File, error) {
	return f.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Tail returns at most count bytes from the end of a plain file, and nil for anything else.
func (f Folder) Tail(name string, count int64) []byte {
	file, err := f.open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil
	}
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
	info, err := f.root.Lstat(name)
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

// Target returns where a link leads, and nothing for anything else.
func (f Folder) Target(name string) string {
	target, _ := f.root.Readlink(name)
	return target
}

// Remove removes an entry with all that is below it. A link in the place of a parent goes instead.
func (f Folder) Remove(name string) error {
	parent := "."
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		parent = path.Join(parent, part)
		if kind, exists := f.Type(parent); exists && !kind.IsDir() {
			return f.root.Remove(parent)
		}
		_ = f.root.Chmod(parent, 0o700) // the removal tells if it mattered
	}
	return f.removeLocked(name)
}

func (f Folder) removeLocked(name string) error {
	if f.root.RemoveAll(name) == nil {
		return nil
	}
	f.unlock(name)
	return f.root.RemoveAll(name)
}

func (f Folder) unlock(name string) {
	if kind, _ := f.Type(name); kind.IsDir() {
		_ = f.root.Chmod(name, 0o700) // the removal tells if it mattered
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
	if kind, _ := f.Type(name); kind.IsDir() {
		return f.root.Chmod(name, 0o700)
	}
	return errors.Join(f.Remove(name), f.root.Mkdir(name, 0o700))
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
	file, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Link makes a symbolic link in place of whatever has its name.
func (f Folder) Link(name, target string) error {
	if err := f.Clear(name); err != nil {
		return err
	}
	return f.root.Symlink(target, name)
}
