// Package verify proves a commit by the repository's own commands. Begin with [Prover.Prove]:
//
//	merge with the base ─▶ run ─▶ passes ─▶ test the tests
//	                        └─ fails ─▶ run again ─▶ run the base ─▶ run its earlier commits
//
// The steps after a failure tell whose it is: nobody's if it is flaky, the change's, the base's or the machine's.
// [Bench] makes each run, confined and in a clean checkout.
package verify
