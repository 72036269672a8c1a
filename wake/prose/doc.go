// Package prose makes texts fit to be stored and shown: printable, short, and without secrets or local paths.
package prose
