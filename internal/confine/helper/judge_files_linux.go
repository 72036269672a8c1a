package helper

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// proc is a path in the calling thread's folder under /proc.
func (c *call) proc(name string) string { return fmt.Sprintf("/proc/%d/%s", c.thread, name) }

func (c *call) descriptor(fd int) string { return c.proc("fd/" + strconv.Itoa(fd)) }

// read copies the caller's memory. It returns less where that ends.
func (c *call) read(address uint64, size int) ([]byte, error) {
	memory, err := unix.Open(c.proc("mem"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer closeFD(memory)
	data := make([]byte, size)
	n, err := unix.Pread(memory, data, int64(address))
	if err != nil {
		return nil, unix.EFAULT
	}
	return data[:n], nil
}

// locate turns a path of the caller into one that means the same to the keeper.
func (c *call) locate(folder int, path string) string {
	for own, theirs := range map[string]string{"/proc/self/": "", "/proc/thread-self/": "", "/dev/fd/": "fd/"} {
		if rest, found := strings.CutPrefix(path, own); found {
			return c.proc(theirs + rest)
		}
	}
	switch {
	case path == "" || strings.HasPrefix(path, "/"):
		return path
	case folder == unix.AT_FDCWD:
		return c.proc("cwd/" + path)
	}
	return c.descriptor(folder) + "/" + path
}

// withWritable opens a path, and calls use with a name for that very file if it is in one of the folders.
func (j *judge) withWritable(c *call, path string, folders []string, use func(pinned string) error) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer closeFD(fd)
	pinned := "/proc/self/fd/" + strconv.Itoa(fd)
	real, err := os.Readlink(pinned)
	if err != nil {
		return err
	}
	if err := j.stillWaits(c); err != nil {
		return err
	}
	var stat unix.Stat_t
	nameless := unix.Fstat(fd, &stat) == nil && stat.Nlink == 0 && stat.Mode&unix.S_IFMT == unix.S_IFREG
	if !nameless && !Within(real, folders...) {
		return unix.EACCES
	}
	return use(pinned)
}

func (j *judge) chmod(c *call, folder int, address, mode uint64) error {
	text, err := c.read(address, unix.PathMax)
	if err != nil {
		return err
	}
	path, _, ended := bytes.Cut(text, []byte{0})
	if !ended {
		return unix.ENAMETOOLONG
	}
	return j.changeMode(c, c.locate(folder, string(path)), mode)
}

func (j *judge) changeMode(c *call, path string, mode uint64) error {
	return j.withWritable(c, path, append([]string{"/dev/shm/"}, j.Write...), func(pinned string) error {
		return unix.Chmod(pinned, uint32(mode))
	})
}
