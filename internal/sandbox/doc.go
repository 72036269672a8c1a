// Package sandbox is a stand-in for GitHub on loopback: REST, GraphQL and
// git over one in-memory [World]. Tests begin with [Start]; the sandbox
// command is [Run].
//
// It is as strict as GitHub where it serves something, and answers 501 where
// it does not, so that a client which passes here has not leaned on a fake.
package sandbox
