# shellcheck shell=bash
# Project-local conda environments and builds in them, for ./run and the scripts of .ci/.

say() { echo "poolcheck: $*" >&2; }

fail() {
  say "$@"
  exit 2
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# An environment holds its own path, so one that has moved is out of date too.
stamp_of() { echo "$(realpath -m -- "$1") $(cksum <"$2")"; }

# is_current FOLDER SPECIFICATION
is_current() { [[ $(cat "$1/poolcheck-stamp" 2>/dev/null) == "$(stamp_of "$1" "$2")" ]]; }

# ensure_environment FOLDER SPECIFICATION
ensure_environment() {
  is_current "$1" "$2" && return
  local program
  program=$(conda_program) || fail "creating $1 needs micromamba, mamba or conda on PATH"
  [[ ! -e $1 || -d $1/conda-meta ]] || fail "$1 is in the way, and is not a conda environment"
  say "creating $1 from $2 with $program"
  rm -rf -- "$1"
  # Strict priority keeps out packages from a user's other channels. The channel "nodefaults" would
  # do that too, but conda 26 tries to download it.
  CONDA_CHANNEL_PRIORITY=strict CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$program" env create --quiet --prefix "$1" --file "$2" ||
    fail "$program could not create $1"
  stamp_of "$1" "$2" >"$1/poolcheck-stamp"
}

# configure_with TOOLS CMAKE_ARGUMENT...   TOOLS is the folder with cmake, ninja, ccache and GCC.
configure_with() {
  PATH=$1:$PATH cmake -DCMAKE_MESSAGE_LOG_LEVEL=WARNING -DCMAKE_PREFIX_PATH="${1%/bin}" \
    -DCMAKE_MAKE_PROGRAM="$1/ninja" -DCMAKE_C_COMPILER="$1/gcc" -DCMAKE_CXX_COMPILER="$1/g++" \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$1/ccache" -DPOOLCHECK_WERROR="${POOLCHECK_WERROR:-OFF}" "${@:2}"
}
