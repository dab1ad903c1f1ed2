#!/usr/bin/env bash
#SBATCH --job-name=poolcheck-merge
#SBATCH --time=0:10:00
set -euo pipefail

program=$1
out=$2
# A shard that wrote no result is named in the report, and fails it.
exec "$program" report "$out"/shard-*/results.json --out "$out/merged"
