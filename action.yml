name: tfexplain
description: Explain in one pull request comment why a Terraform or OpenTofu plan replaces resources.

inputs:
  plan:
    description: Plan files, one a line. Each is the output of `terraform show -json`, or a saved plan if Terraform or OpenTofu is installed.
    required: true
  plan-file:
    description: The saved plan that the JSON came from. It sharpens the verdicts.
  source:
    description: The root module's folder. By default, the working directory or else the plan's folder.
  working-directory:
    description: The folder that the other paths are relative to.
    default: .
  key:
    description: Keeps this job's comment apart from those of other jobs.
  fail-on:
    description: Comma-separated verdicts or notes that fail the step, or `any`.
  show-values:
    description: Also post values and script diffs. What Terraform marks sensitive stays hidden.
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
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        # The cache would be keyed on the caller's go.sum, not on ours.
        cache: false

    - name: Build tfexplain
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/tfexplain/" ./cmd/tfexplain

    - name: Explain the plan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # An expression in the script itself would let an input run as code.
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_PLAN: ${{ inputs.plan }}
        INPUT_PLAN_FILE: ${{ inputs.plan-file }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SHOW_VALUES: ${{ inputs.show-values }}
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
          ${INPUT_KEY:+"--key=$INPUT_KEY"} \
          ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} \
          ${INPUT_SHOW_VALUES:+"--show-values=$INPUT_SHOW_VALUES"} \
          ${INPUT_REQUEST:+"--request=$INPUT_REQUEST"} \
          ${INPUT_DRY_RUN:+"--dry-run=$INPUT_DRY_RUN"} \
          -- "${plans[@]}"
