// Package chain runs chains: it makes their issues, opens their gates and follows their tasks.
// The rest of the rules call [SettleAll], [JudgeTask], [StaleTask] and [Show].
package chain
