// Package world says what is true during one decision: who is on the roster, what the board holds, whose a pull
// request is, who wrote a comment, and whom to trust. Begin with [World].
//
// A lookup such as [World.Item] returns a value and whether it is known. If the fact is missing or too old, the
// lookup adds it to the needs, and the caller of the decision reads it and decides again. What is unknown never
// counts as empty.
package world
