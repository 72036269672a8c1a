// Package evidence says what is proven of the agents' pull requests, how risky each is, and which of them a machine
// has yet to prove. Only the state counts, and never what a pull request or its status shows. Begin with [Of].
package evidence
