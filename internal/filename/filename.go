// Package filename makes names for files from users' text.
package filename

import (
	"fmt"
	"strings"
)

// Escape returns a name that every file system keeps apart from others, also one that ignores letter case.
// Stored folders and refs have these names, so they must not change.
func Escape(text string) string {
	var name strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b >= 'a' && b <= 'z', b >= '0' && b <= '9', b == '-':
			name.WriteByte(b)
		case b == '/':
			name.WriteByte('_')
		default:
			fmt.Fprintf(&name, "+%02x", b)
		}
	}
	return name.String()
}
