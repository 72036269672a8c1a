// Package publish turns an agent's work and words into writes of the outbox, sends those, and follows their arrival.
// Begin with [HandIn] and [SendOutbox].
package publish
