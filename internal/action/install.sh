#!/usr/bin/env bash
# Gets the Action its binary: the release that was built from this very source, or else a build of its own.
#
# Whoever can replace a release's binary can replace the checksums beside it, and any job of the default branch can
# write to actions/cache. So this trusts only its own source, which is what a workflow pins.
set -euo pipefail

source=$(dirname "$0")/../..
source_sum=$(bash "$source/.ci/source-sum")
checksums=$source/.ci/checksums.txt

fail() { echo "::error::$1"; exit 1; }

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

case $RUNNER_OS in
  macOS) os=darwin exe= ;;
  Windows) os=windows exe=.exe ;;
  *) os=linux exe= ;;
esac
case $RUNNER_ARCH in
  X64) platform=$os-amd64 ;;
  ARM64) platform=$os-arm64 ;;
  *) platform=$os-$RUNNER_ARCH ;;
esac

download() {
  local wanted asset tag
  # A later commit still has the checksums of the last release.
  grep -qsx "# source $source_sum" "$checksums" || return 1
  read -r wanted asset < <(grep -e "_$platform$exe\$" "$checksums") || return 1
  tag=${asset#gh-wake_} tag=${tag%_*}
  binary=$RUNNER_TEMP/gh-wake-release/gh-wake$exe
  curl --fail --silent --location --retry 3 --connect-timeout 20 --max-time 120 --create-dirs --output "$binary" \
    "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$tag/$asset" || return 1
  if [[ $(sha256 <"$binary") != "$wanted" ]]; then
    rm -f "$binary"
    fail "$asset does not match the checksum in the Action's own source, so it was not run; if a second run fails too, the release was changed, so tell its maintainers and use another"
  fi
  chmod +x "$binary" && echo "Downloaded $asset, and verified its checksum"
}

build() {
  # A runner of one's own keeps this folder.
  binary=$RUNNER_TOOL_CACHE/gh-wake/$platform-$source_sum/gh-wake$exe
  [[ ! -x $binary ]] || return 0
  echo "Found no release of this source for $platform to download"
  command -v go >/dev/null ||
    fail "gh-wake could not be downloaded, and this runner has no Go to build it; name a release's commit in the workflow, or use runs-on: ubuntu-latest"
  # Go checks each module against go.sum. Runners may share the folder, and none may see half a file.
  CGO_ENABLED=0 GOTOOLCHAIN=auto go -C "$source" build -trimpath -buildvcs=false -ldflags '-s -w' -o "$binary.$$" ./cmd/gh-wake
  mv -f "$binary.$$" "$binary"
  echo "Built gh-wake"
}

download || build
echo "binary=$binary" >>"$GITHUB_OUTPUT"
