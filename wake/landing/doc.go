// Package landing takes pull requests to the base. A person's word or the policy makes one [Wanted]. Of those,
// [Select] keeps what can merge, a machine proves exactly that as a plan, and [Next] says what its next step is.
// Each step follows from the state and GitHub alone, so any machine can make it, and none needs a lock.
package landing
