name: eventcov
description: Fail a pull request that loses a tested GUI interaction, or adds an event that no test performs
branding:
  icon: check-square
  color: green

inputs:
  baseline:
    description: The baseline file, relative to the working directory. A pull request is compared with the base branch's copy. Empty for none.
    default: eventcov.baseline
  accept-label:
    description: A pull request with this label is compared with its own copy of the baseline.
    default: eventcov-accept
  in-diff:
    description: Hold only the events that a pull request touches against the thresholds.
    default: 'false'
  args:
    description: Arguments of `cargo eventcov`, such as `nextest --features gui`. Quotes group words, and no shell sees them.
    default: ''
  working-directory:
    description: The folder to run in.
    default: .
  install:
    description: Build cargo-eventcov from the Action's own source. With `false` it must be on the PATH.
    default: 'true'

outputs:
  json:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.json }}
  markdown:
    description: The path of the Markdown report, which fits into a comment.
    value: ${{ steps.gate.outputs.markdown }}

runs:
  using: composite
  steps:
    - name: Install cargo-eventcov
      if: inputs.install == 'true'
      shell: bash
      # Here the project's own toolchain file and cargo configuration do not apply.
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --force --path cargo-eventcov
    # Inputs travel in the environment, so that none is ever part of a shell line.
    - name: Run the tests and the gates
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        INPUT_IN_DIFF: ${{ inputs.in-diff }}
        INPUT_ARGS: ${{ inputs.args }}
      run: cargo-eventcov github-action
