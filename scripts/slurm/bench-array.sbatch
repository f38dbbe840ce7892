#!/usr/bin/env bash
# Runs one shard of a matrix in each task of a Slurm array, into OUT/shard-I.
# Usage: sbatch --array=RANGE bench-array.sbatch OUT [flags of `tally bench`]
# With SHARDS=N set, a task's number is its shard's, so that --array=3,7 repeats just those.
#SBATCH --job-name=tally
#SBATCH --nodes=1
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=16
#SBATCH --mem=32G
#SBATCH --time=30
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

fail() {
  echo "error: $*" >&2
  exit 2
}

[[ -n ${SLURM_ARRAY_TASK_ID:-} && ${1:--} != -* ]] ||
  fail "usage: sbatch --array=1-8 bench-array.sbatch OUT [flags of 'tally bench']"
out=$1
shift
(($# > 0)) || set -- --matrix full --require-gpu

if [[ -n ${SHARDS:-} ]]; then
  shard=$SLURM_ARRAY_TASK_ID count=$SHARDS
else
  first=${SLURM_ARRAY_TASK_MIN:?} step=${SLURM_ARRAY_TASK_STEP:-1} count=$SLURM_ARRAY_TASK_COUNT
  shard=$(((SLURM_ARRAY_TASK_ID - first) / step + 1))
  ((first + (count - 1) * step == SLURM_ARRAY_TASK_MAX)) ||
    fail "the array is no even range; set SHARDS=N to take its numbers as those of shards"
fi

# Slurm runs a copy of this file, so the program is sought from the folder of submission.
for program in ${TALLY:+"$TALLY"} ./tally build/tally "$(command -v tally)"; do
  if [[ -n ${TALLY:-} || (-f $program && -x $program) ]]; then
    # --resume also starts afresh, so a requeued task runs only the cells that it lacks.
    exec "$program" bench "$@" --shard "$shard/$count" --out "$out/shard-$shard" --resume
  fi
done
fail "there is no ./tally, build/tally or tally on PATH; set TALLY to the program"
