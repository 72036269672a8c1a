package confine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/gh-wake/internal/testenv"
)

// roles are what this test program can be started as, inside a box or beside it.
var roles = map[string]func(args []string){}

func TestMain(m *testing.M) {
	Main()
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		testenv.EndAfter(2 * time.Minute)
		roles[os.Args[1]](os.Args[2:])
	}
	testenv.Suite{M: m}.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func do(err error) { must(0, err) }

// write makes a file with its folders. One that begins with #! can be run.
func write(path, text string) string {
	mode := os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	do(os.MkdirAll(filepath.Dir(path), 0o755))
	do(os.WriteFile(path, []byte(text), mode))
	return path
}

func link(path, target string) string {
	do(os.MkdirAll(filepath.Dir(path), 0o755))
	do(os.Symlink(target, path))
	return path
}
