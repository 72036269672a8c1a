// Package workspace gives an item a repository of its own, and takes its commits from there to GitHub.
// Begin with [Store.Open], and call [Main] first in main. A turn goes:
//
//	Prepare, Copy, (the agent), Collect, Guard, Push or Save, Close
//
// A store's folder holds:
//
//	mirror.git                      what GitHub has; lent read-only
//	modules/                        the same for submodules
//	spare/                          a checkout of the base, for the next new workspace
//	workspaces/NAME/record.git      the commits that were taken out; its objects are lent read-only
//	workspaces/NAME/state.json      where the work stands
//	workspaces/NAME/confined/REPO   the repository of confined agents
//	workspaces/NAME/unconfined/REPO that of the others
//
// Git runs in an agent's repository only through a [Launcher], and its files are only read as data.
// All that decides what is pushed happens in record.git, on the commits that were received.
package workspace
