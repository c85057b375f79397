name: Belay
description: Finds where a Salt, Puppet or Ansible run cuts off its own agent, and states that Salt would reject.
branding:
  icon: anchor
  color: orange
inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  fail-on:
    description: The lowest severity that fails the step (error, warning or info).
    default: warning
  baseline:
    description: A baseline, whose findings are not reported.
    default: ""
  sarif-file:
    description: Where to write a SARIF report, besides the annotations.
    default: ""
runs:
  using: composite
  steps:
    - name: Build Belay
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm run --silent build
    - name: Check
      shell: bash
      # Inputs come through the environment, so that none is read as shell code.
      env:
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        paths=()
        while IFS= read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"$PATHS"
        check() {
          node "$GITHUB_ACTION_PATH/dist/belay.js" check --format "$1" --fail-on "$FAIL_ON" \
            ${BASELINE:+--baseline "$BASELINE"} -- "${paths[@]}"
        }
        [ -z "$SARIF_FILE" ] || check sarif >"$SARIF_FILE" || [ $? -eq 1 ]
        check github
