// Package jsonsize measures JSON before it is decoded. Bytes say little of what
// that will cost: two of them make a list entry, which may take hundreds in memory.
package jsonsize

// Size is the extent of a JSON text.
type Size struct {
	Depth   int // of its deepest value
	Entries int // of all its lists
	Members int // of all its objects
}

// Of measures a text, which need not be valid. Unlike the tokens of encoding/json, it allocates nothing.
func Of(data []byte) (size Size) {
	var depth, values int
	opened := false
	for i := 0; i < len(data); i++ {
		c := data[i]
		if c <= ' ' {
			continue
		}
		if opened && c != ']' && c != '}' {
			values++
		}
		switch opened = false; c {
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '[', '{':
			depth, opened = depth+1, true
			size.Depth = max(size.Depth, depth)
		case ']', '}':
			depth--
		case ',':
			values++
		case ':':
			size.Members++
		}
	}
	size.Entries = max(0, values-size.Members)
	return size
}
