#!/usr/bin/env bash
# Spreads one poolcheck run over a Slurm job array, and merges the shards in a job that waits for it.
#   submit.sh SHARDS OUT COMMAND [OPTIONS...]
#   submit.sh 32 /shared/tonight check --cases 50000000
# OUT is a new folder that every node sees. $POOLCHECK is the program, if it is not on PATH.
# sbatch takes SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT from the environment.
# Prints the id of the merge job, whose exit status is the verdict.
set -euo pipefail

fail() {
  echo "submit.sh: $*" >&2
  exit 2
}

[[ $# -ge 3 && $1 =~ ^[1-9][0-9]*$ ]] || fail "usage: submit.sh SHARDS OUT COMMAND [OPTIONS...]"
shards=$1
out=$2
shift 2
here=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" && pwd)
program=$(command -v -- "${POOLCHECK:-poolcheck}") || fail "set POOLCHECK to the program's path"
# The results of an earlier run would stand in for a shard that fails.
[[ ! -e $out ]] || fail "$out exists already"
mkdir -p -- "$out"
logs=${out//%/%%}

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.log" \
  "$here/shard.sbatch" "$program" "$shards" "$out" "$@")
# Not afterok, since a shard with a finding exits with 1. A cluster's name may follow the id.
sbatch --parsable --dependency="afterany:${array%%;*}" --output="$logs/merge.log" \
  "$here/merge.sbatch" "$program" "$out"
