package chaos

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestTheTestingPageNamesOnlyTestsThatExist(t *testing.T) {
	root, exists := os.DirFS("../.."), map[string]bool{}
	declaration := regexp.MustCompile(`(?m)^func (Test\w+)\(`)
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		exists[path.Base(name)] = true
		if err != nil || !strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, name)
		for _, test := range declaration.FindAllSubmatch(source, -1) {
			exists[string(test[1])] = true
		}
		return err
	})
	page, pageErr := fs.ReadFile(root, "docs/testing.md")
	named := regexp.MustCompile(`\bTest[A-Z]\w+|[\w-]+\.txtar`).FindAllString(string(page), -1)
	if err != nil || pageErr != nil || len(named) == 0 {
		t.Fatalf("the page names %d tests: %v, %v", len(named), err, pageErr)
	}
	for _, name := range named {
		if !exists[name] {
			t.Errorf("%s does not exist", name)
		}
	}
}
