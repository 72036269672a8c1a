package ondisk

import (
	"io/fs"
	"slices"
	"time"
)

// Span is a stretch of time, with both its ends.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Spans tell who wrote a file by when it was last written.
type Spans []Span

// Wrote reports whether a file was last written within one of the spans.
func (spans Spans) Wrote(file fs.FileInfo) bool {
	return slices.ContainsFunc(spans, func(span Span) bool {
		return !file.ModTime().Before(span.From) && !file.ModTime().After(span.To)
	})
}
