version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, lll, misspell, nilerr, nolintlint, unconvert, wastedassign]
  exclusions:
    rules:
      # A test's row, a pattern and a field's tag read best unbroken.
      - {linters: [lll], path: _test\.go}
      - {linters: [lll], source: "`"}
  settings:
    lll: {line-length: 120, tab-width: 4}
    misspell:
      ignore-rules: [cancelled]
