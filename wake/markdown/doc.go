// Package markdown reads what people write on GitHub as GitHub shows it, and makes what agents write harmless.
// Begin with [ParseSpeech], [Visible] and [Disarm].
package markdown
