#!/bin/sh
# What pre-commit runs. Written by `memtend init`, and replaced by a later one.

# An editor or a new terminal may have another PATH. So also try the program that ran `init` in this clone,
# and the folder that uv and pipx install to.
for program in memtend "$(git config memtend.program)" "$HOME/.local/bin/memtend"; do
  command -v "$program" >/dev/null || continue
  "$program" check "$@"
  status=$?
  # 126 and 127: it could not start, as when the Python that it was installed with is gone.
  if [ "$status" -ne 126 ] && [ "$status" -ne 127 ]; then
    exit "$status"
  fi
done

echo "Agent memory was not checked. To get memtend: uv tool install ./%WHEEL_PATH% (or pipx install)"
