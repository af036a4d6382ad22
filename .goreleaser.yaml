version: 2
project_name: tfexplain

before:
  hooks:
    - rm -rf .cache/release
    - mkdir -p .cache/release/completions .cache/release/man
    - sh -c 'go run ./cmd/tfexplain completion bash > .cache/release/completions/tfexplain.bash'
    - sh -c 'go run ./cmd/tfexplain completion zsh > .cache/release/completions/_tfexplain'
    - sh -c 'go run ./cmd/tfexplain completion fish > .cache/release/completions/tfexplain.fish'
    - sh -c 'go run ./cmd/tfexplain completion powershell > .cache/release/completions/tfexplain.ps1'
    - go run ./cmd/tfexplain/internal/manpages .cache/release/man
    - sh -c 'gzip -9n .cache/release/man/*.1'

builds:
  - main: ./cmd/tfexplain
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - docs/*.md
      - src: .cache/release/completions/*
        dst: completions
        strip_parent: true
      - src: .cache/release/man/*
        dst: man
        strip_parent: true

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: Explains why a Terraform or OpenTofu plan replaces resources
    # A deb must have this field.
    maintainer: tfexplain maintainers
    section: utils
    contents:
      - src: .cache/release/completions/tfexplain.bash
        dst: /usr/share/bash-completion/completions/tfexplain
      - src: .cache/release/completions/tfexplain.fish
        dst: /usr/share/fish/vendor_completions.d/tfexplain.fish
      - src: .cache/release/completions/_tfexplain
        dst: /usr/share/zsh/vendor-completions/_tfexplain
        packager: deb
      - src: .cache/release/completions/_tfexplain
        dst: /usr/share/zsh/site-functions/_tfexplain
        packager: rpm
      - src: .cache/release/man/*.1.gz
        dst: /usr/share/man/man1/
      - src: README.md
        dst: /usr/share/doc/tfexplain/README.md
      - src: docs/*.md
        dst: /usr/share/doc/tfexplain/docs/

checksum:
  name_template: checksums.txt

release:
  # A clone without a remote has nowhere to publish, but can still build the packages.
  disable: '{{ eq .GitURL "" }}'
