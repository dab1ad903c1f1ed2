#!/usr/bin/env bash
#SBATCH --job-name=poolcheck
#SBATCH --cpus-per-task=1
#SBATCH --time=1:00:00
# Before the time limit, poolcheck alone gets SIGTERM, and reports what it has seen.
#SBATCH --signal=B:TERM@120
set -euo pipefail

program=$1
shards=$2
out=$3
shift 3
exec "$program" "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --shard "$SLURM_ARRAY_TASK_ID/$shards" --out "$out/shard-$SLURM_ARRAY_TASK_ID"
