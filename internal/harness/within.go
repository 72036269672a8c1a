package harness

import "path/filepath"

// Within reports whether a path, which need not exist, leads into a folder or is that folder.
func Within(dir, path string) bool {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	relative, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && filepath.IsLocal(relative)
}

// Overlap reports whether one of two paths is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
