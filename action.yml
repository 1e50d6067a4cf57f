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
    description: Adding this label to a pull request compares its present commits with their own copy of the baseline.
    default: eventcov-accept
  in-diff:
    description: Hold only the events that a pull request, a merge group or a push touches against the thresholds.
    default: 'false'
  args:
    description: Arguments of `cargo eventcov`, such as `nextest --features gui`. Quotes group words, and no shell sees them.
    default: ''
  working-directory:
    description: The folder to run in.
    default: .
  install:
    description: Build cargo-eventcov from the Action's own source, and cache it. With `false` it must be on the PATH.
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
    - name: Name the build of cargo-eventcov
      id: name
      if: inputs.install == 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      # `hashFiles` sees only the workspace, and a branch's name says nothing of its source.
      run: |
        files=$(find Cargo.toml Cargo.lock cargo-eventcov coverage-* -type f | LC_ALL=C sort)
        contents=$(git --git-dir=none hash-object --no-filters --stdin-paths <<< "$files")
        hash=$(git --git-dir=none hash-object --stdin <<< "$files$contents")
        library=$(getconf GNU_LIBC_VERSION 2> /dev/null || true)
        echo "key=eventcov-$RUNNER_OS-$RUNNER_ARCH-${library// /}-$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/eventcov-command/bin" >> "$GITHUB_PATH"
    - name: Restore cargo-eventcov
      id: restore
      if: inputs.install == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/eventcov-command
        key: ${{ steps.name.outputs.key }}
    - name: Build cargo-eventcov
      id: build
      if: inputs.install == 'true' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      # Here the project's own toolchain file and cargo configuration do not apply.
      working-directory: ${{ github.action_path }}
      # Nor do the job's flags: this variable overrides every other source of them, even if empty.
      run: |
        export CARGO_ENCODED_RUSTFLAGS=
        cargo install --locked --force --path cargo-eventcov --target host-tuple \
          --root "$RUNNER_TEMP/eventcov-command"
    # It is saved before the project's code runs, and even if a gate then fails.
    - name: Save cargo-eventcov
      if: inputs.install == 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/eventcov-command
        key: ${{ steps.name.outputs.key }}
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
