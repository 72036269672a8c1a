name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions: {}

jobs:
  # The tests get no right to sign or to publish.
  test:
    name: Test
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
        with:
          go-version-file: go.mod
          cache: false # nothing that another run left goes into a release
      - run: go test ./...
        env:
          CI: "" # the tests that need outside programs are for .ci/run

  publish:
    name: Publish
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write # the release
      id-token: write # signs the attestation
      attestations: write # stores it
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/setup-go@4a3601121dd01d1626a1e23e37211e3254c1c06c # v6.4.0
        with:
          go-version-file: go.mod
          cache: false # nothing that another run left goes into a release
      - run: WAKE_VERSION="$GITHUB_REF_NAME" bash .ci/package "$RUNNER_TEMP/assets"
      # The Action goes by the committed checksums. They come from another machine, so this also shows that the build
      # can be reproduced.
      - run: |
          if ! diff .ci/checksums.txt "$RUNNER_TEMP/assets/checksums.txt"; then
            echo "::error::.ci/checksums.txt is not of this build, so nothing was published; see CONTRIBUTING.md"
            exit 1
          fi
      - if: ${{ !github.event.repository.private }} # most plans attest only in a public repository
        uses: actions/attest-build-provenance@96278af6caaf10aea03fd8d33a09a777ca52d62f # v3.2.0
        with:
          subject-path: ${{ runner.temp }}/assets/gh-wake_*
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [[ $GITHUB_REF_NAME == *-* ]] && prerelease=true || prerelease=false
          gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP"/assets/* --verify-tag --generate-notes --prerelease="$prerelease"
