version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, nolintlint, unconvert, wastedassign]
  settings:
    misspell:
      ignore-rules: [cancelled]
