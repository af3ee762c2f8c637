name: memtend
description: Consolidate agent memory, open the pull request that reviews it, and check memory changes.
branding:
  icon: git-pull-request
  color: green

inputs:
  command:
    description: >-
      consolidate (always with --pr), sync-review, check, or any other memtend command.
      On a pull request or in a merge queue, check looks at that range unless args say otherwise.
    default: consolidate
  instance:
    description: The folder that holds config.md. Needed only when the repository has several.
    default: ""
  token:
    description: Reads and opens the pull request, and pushes. It needs contents and pull-requests write access.
    default: ${{ github.token }}
  args:
    description: More arguments for the command, quoted as in a shell. Nothing in them is expanded.
    default: ""
  extras:
    description: >-
      Optional parts to install, with commas between. With vectors, consolidate also compares lines by meaning,
      and the model is cached. If they cannot be had, the run goes on without them and says so.
    default: ""

outputs:
  pull-request:
    description: The address of the open review, or empty.
    value: ${{ steps.memtend.outputs.pull-request }}
  changed:
    description: '"true" if anything was pushed or a pull request was opened, otherwise "false".'
    value: ${{ steps.memtend.outputs.changed }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false # later steps keep the Python that they had

    - id: install
      name: Install memtend
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      run: |
        venv="$RUNNER_TEMP/memtend-venv"
        python="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; fi
        # A self-hosted runner's Python finds its libpython only this way.
        libraries="${PYTHON%/bin/*}/lib"
        if ! ls "$libraries"/libpython*.so* >/dev/null 2>&1; then libraries=""; fi
        if [ -n "$libraries" ]; then export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi
        # -I keeps the checkout, which a pull request controls, off the import path.
        install() {
          "$python" -I -m pip install --quiet --no-compile --disable-pip-version-check \
            --constraint "$GITHUB_ACTION_PATH/hooks/memtend/template/action/requirements.txt" "$GITHUB_ACTION_PATH$1"
        }
        if [ ! -e "$venv/installed" ]; then "$PYTHON" -I -m venv "$venv"; fi
        if [ -n "$EXTRAS" ]; then
          if install "[$EXTRAS]"; then
            touch "$venv/installed"
          else
            echo "::warning title=memtend::The extras could not be installed, so lines are compared by their words alone."
          fi
        fi
        if [ ! -e "$venv/installed" ]; then
          install ""
          touch "$venv/installed"
        fi
        echo "python=$python" >> "$GITHUB_OUTPUT"
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"

    - name: Keep the model between runs
      if: contains(inputs.extras, 'vectors')
      continue-on-error: true
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/.cache/memtend/all-MiniLM-L6-v2
        key: memtend-all-MiniLM-L6-v2-${{ runner.os }}-${{ runner.arch }}

    - id: memtend
      name: Run memtend
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        GITHUB_TOKEN: ${{ inputs.token }}
        ACTION_COMMAND: ${{ inputs.command }}
        ACTION_INSTANCE: ${{ inputs.instance }}
        ACTION_ARGS: ${{ inputs.args }}
        ACTION_BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        ACTION_HEAD_SHA: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        ACTION_PULL_STATE: ${{ github.event.pull_request.state }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH="$LIBRARIES${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi
        "$PYTHON" -I -m memtend.cli.action
