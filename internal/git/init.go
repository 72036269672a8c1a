package git

import (
	"os"
	"path/filepath"
	"strings"
)

// InitBare makes a bare repository that borrows objects from other folders, or completes one. It starts no process.
func InitBare(dir string, borrows ...string) error {
	for _, folder := range []string{"refs", "objects/info", "objects/pack"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return err
		}
	}
	for _, file := range [][2]string{
		{"config", "[core]\n\tbare = true\n"}, {"objects/info/alternates", Alternates(borrows)},
		{"HEAD", "ref: refs/heads/none\n"},
	} {
		path := filepath.Join(dir, file[0])
		old, err := os.ReadFile(path)
		if err == nil && (string(old) == file[1] || file[0] == "HEAD" && IsRef(string(old))) {
			continue
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Alternates returns the text of the file by which a repository borrows from these folders of objects.
func Alternates(folders []string) string { return filepath.ToSlash(Join(folders, "\n")) }

// IsRef reports whether a text is whole as the file of a ref.
func IsRef(text string) bool {
	line, whole := strings.CutSuffix(text, "\n")
	return whole && (IsID(line) || strings.HasPrefix(line, "ref: refs/") && !strings.ContainsAny(line, "\n\x00"))
}

// Scratch runs a step in an empty repository that borrows objects, and then removes that. It is how
// objects are read that lie in a repository whose settings cannot be trusted.
func (s Script) Scratch(borrows []string, step func(Script)) {
	dir, err := os.MkdirTemp("", "wake-git-")
	if s.Fail(err); err != nil {
		return
	}
	defer func() { _ = os.RemoveAll(dir) }()
	s.Fail(InitBare(dir, borrows...))
	step(s.On(s.Repo.In(dir).WithEnv("GIT_DIR=" + dir)))
}

// ReflogTips returns the commits in the text of a reflog whose entries end in some words, oldest first.
func ReflogTips(log, ending string) (tips []string) {
	for line := range strings.SplitSeq(log, "\n") {
		if words := strings.Fields(line); len(words) > 1 && IsID(words[1]) && strings.HasSuffix(line, ending) {
			tips = append(tips, words[1])
		}
	}
	return tips
}
