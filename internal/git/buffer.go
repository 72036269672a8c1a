package git

import "bytes"

// Buffer keeps a command's output up to a limit. Past that it ends the command, unless it drains.
type Buffer struct {
	Limit int // zero is none
	Drain bool
	Cut   bool
	kept  bytes.Buffer
}

func (b *Buffer) Write(data []byte) (int, error) {
	if b.Limit == 0 || b.kept.Len()+len(data) <= b.Limit {
		return b.kept.Write(data)
	}
	b.Cut = true
	b.kept.Write(data[:b.Limit-b.kept.Len()])
	if b.Drain {
		return len(data), nil
	}
	return 0, ErrOutputCut
}

func (b *Buffer) String() string { return b.kept.String() }
