# Sourced by the other scripts. `prepare EXTRAS` makes the checkout's .venv and keeps it up to date.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

find_python() {
  for candidate in ${PYTHON:-} python3 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  echo "error: hybrid needs Python 3.11 or newer; install it, or set PYTHON to its path" >&2
  return 2
}

prepare() {
  local stamp=$venv/installed-$1 wanted python
  wanted=$({ echo "$root"; cat "$root/pyproject.toml" "$root/constraints.txt"; } | cksum)
  [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
  echo "Setting up $venv; this takes a few minutes, once." >&2
  if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    "$python" -m venv --clear "$venv"
  fi
  # Standard input and output belong to the command that follows.
  "$venv/bin/python" -m pip install --quiet --constraint "$root/constraints.txt" --editable "$root[$1]" </dev/null >&2
  # pip has just put faiss-cpu back beside faiss-gpu.
  if [ -e "$venv/uses-gpu" ]; then swap_in_gpu_faiss; fi
  echo "$wanted" >"$stamp"
}

# The two FAISS packages share their files, so both must go before one comes back.
swap_in_gpu_faiss() {
  "$venv/bin/python" -m pip uninstall --quiet --yes faiss-cpu faiss-gpu >&2
  if ! "$venv/bin/python" -m pip install --quiet faiss-gpu </dev/null >&2; then
    echo "faiss-gpu cannot be installed here, so searches stay on the CPU." >&2
    "$venv/bin/python" -m pip install --quiet --constraint "$root/constraints.txt" faiss-cpu </dev/null >&2
  fi
}

# Runs a module of the checkout's recipes/ or benchmarks/, from any folder.
run_module() {
  PYTHONPATH=$root${PYTHONPATH:+:$PYTHONPATH} exec "$venv/bin/python" -m "$@"
}
