package prose

import (
	"strings"
	"unicode"
)

// IsInvisible reports whether a character shows as nothing.
func IsInvisible(r rune) bool {
	return r != '\n' && r != '\t' && r != '\r' &&
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Variation_Selector,
			unicode.Other_Default_Ignorable_Code_Point)
}

// WithoutInvisible counts a run of invisible characters as one. It keeps what joins emoji and the letters of some
// scripts.
func WithoutInvisible(words string) (visible string, removed int) {
	var previous rune
	dropping := false
	visible = strings.Map(func(r rune) rune {
		joins := (r == '\u200c' || r == '\u200d' || r == '\ufe0f') && previous > unicode.MaxLatin1 &&
			(!IsInvisible(previous) || previous == '\ufe0f' && r == '\u200d')
		if joins || !IsInvisible(r) {
			previous, dropping = r, false
			return r
		}
		if !dropping && r != '\u2060' { // Disarm's joiner hides nothing
			removed, dropping = removed+1, true
		}
		return -1
	}, words)
	return Printable(visible), removed
}
