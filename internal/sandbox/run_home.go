package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
)

// toolchainFolders are where version managers look below the home folder, unless a variable says otherwise.
var toolchainFolders = []struct{ variable, folder string }{
	{"GOPATH", "go"}, {"RUSTUP_HOME", ".rustup"}, {"NVM_DIR", ".nvm"}, {"VOLTA_HOME", ".volta"},
	{"PYENV_ROOT", ".pyenv"}, {"RBENV_ROOT", ".rbenv"}, {"SDKMAN_DIR", ".sdkman"},
	{"ASDF_DATA_DIR", ".asdf"}, {"MISE_DATA_DIR", ".local/share/mise"},
}

// emptyHome makes a home folder, and returns the variables that name it and keep the user's toolchains in reach.
func emptyHome(dir string) ([]string, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the sandbox's home folder: %w", err)
	}
	env := []string{"HOME=" + dir, "USERPROFILE=" + dir}
	own, _ := os.UserHomeDir() // Without one there is no toolchain to keep.
	for _, toolchain := range toolchainFolders {
		folder := filepath.Join(own, toolchain.folder)
		if _, err := os.Stat(folder); own != "" && err == nil && os.Getenv(toolchain.variable) == "" {
			env = append(env, toolchain.variable+"="+folder)
		}
	}
	return env, nil
}
