name: tfexplain
description: Explain in one pull request comment why a Terraform or OpenTofu plan replaces resources.

inputs:
  plan:
    description: Plans, one a line. Each is the output of `terraform show -json`, a saved plan if Terraform or OpenTofu is installed, or a folder with plans below it.
    required: true
  plan-file:
    description: The saved plan that the JSON came from. By default it is looked for beside the JSON and the source.
  source:
    description: The root module's folder. By default, the plan's folder or else the working directory.
  base:
    description: The Git revision that is deployed. By default it is found in the history.
  working-directory:
    description: The folder that the other paths are relative to.
    default: .
  key:
    description: Keeps this job's comment apart from those of other jobs.
  fail-on:
    description: Comma-separated verdicts or notes that fail the step, `deferred`, or `any`.
  show-values:
    description: Also post values and script diffs. What Terraform marks sensitive stays hidden.
    default: "false"
  replan:
    description: Let Terraform plan a copy to decide more verdicts. It runs the request's providers and programs with the job's credentials, and needs the saved plan and the initialised folder.
    default: "false"
  request:
    description: The pull request's number, for events that name none.
  dry-run:
    description: Print the comment and post nothing.
    default: "false"
  token:
    description: "A token with the `pull-requests: write` permission."
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # actions/setup-go would leave its Go on the PATH, and GOTOOLCHAIN set, for all later steps.
    - name: Build tfexplain
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOFLAGS: -modcacherw
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: |
        unset GOROOT GOOS GOARCH
        home=$RUNNER_TEMP/tfexplain
        mkdir -p "$home"
        go=go
        # Any Go from 1.21 on fetches the version that go.mod asks for.
        if [[ -z $(go env GOTOOLCHAIN 2>/dev/null) ]]; then
          case $RUNNER_OS/$RUNNER_ARCH in
            Linux/X64) platform=linux-amd64 ;;
            Linux/ARM64) platform=linux-arm64 ;;
            macOS/X64) platform=darwin-amd64 ;;
            macOS/ARM64) platform=darwin-arm64 ;;
            *) echo "::error::This runner needs Go 1.21 or later on its PATH."; exit 1 ;;
          esac
          version=$(sed -n 's/^go //p' go.mod)
          curl --fail --silent --show-error --location --retry 3 --output "$home/go.tar.gz" "https://go.dev/dl/go$version.$platform.tar.gz"
          tar -xzf "$home/go.tar.gz" -C "$home"
          go=$home/go/bin/go
        fi
        "$go" build -trimpath -buildvcs=false -o "$home/" ./cmd/tfexplain

    - name: Explain the plan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # An expression in the script itself would let an input run as code.
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_PLAN_FILE: ${{ inputs.plan-file }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SHOW_VALUES: ${{ inputs.show-values }}
        INPUT_REPLAN: ${{ inputs.replan }}
        INPUT_REQUEST: ${{ inputs.request }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
      run: |
        plans=()
        while read -r plan; do
          if [[ -n $plan ]]; then plans+=("$plan"); fi
        done <<<"${INPUT_PLAN//$'\r'/}"
        if [[ ${#plans[@]} -eq 0 ]]; then
          echo "::error::The plan input names no file."
          exit 1
        fi
        "$RUNNER_TEMP/tfexplain/tfexplain" comment \
          ${INPUT_PLAN_FILE:+"--plan-file=$INPUT_PLAN_FILE"} \
          ${INPUT_SOURCE:+"--source=$INPUT_SOURCE"} \
          ${INPUT_BASE:+"--base=$INPUT_BASE"} \
          ${INPUT_KEY:+"--key=$INPUT_KEY"} \
          ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} \
          ${INPUT_SHOW_VALUES:+"--show-values=$INPUT_SHOW_VALUES"} \
          ${INPUT_REPLAN:+"--replan=$INPUT_REPLAN"} \
          ${INPUT_REQUEST:+"--request=$INPUT_REQUEST"} \
          ${INPUT_DRY_RUN:+"--dry-run=$INPUT_DRY_RUN"} \
          -- "${plans[@]}"
