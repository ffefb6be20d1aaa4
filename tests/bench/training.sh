#!/usr/bin/env bash
# How training and adaptation scale with threads and with the corpus: all of AN4 against a tenth of it.
source "$(dirname "$0")/support/measure.sh"

all=$shared/corpora/an4/train.tsv
awk -v folder="$(dirname "$all")" 'NR == 1 { print } NR % 10 == 2 { print folder "/" $0 }' "$all" >tenth.tsv

# wall_seconds JOB
wall_seconds() {
  local TIMEFORMAT=%3R
  { time "$1" &>"$1.log"; } 2>&1 || job_failed "$1"
}

tenth() { tsebe train -j 1 tenth.tsv "${options[@]}" -o tenth.model; }
one_thread() { tsebe train -j 1 "$all" "${options[@]}" -o one.model; }
two_threads() { tsebe train -j 2 "$all" "${options[@]}" -o two.model; }

row() { printf '| %s | %s | %s | %s | %s | %s | %s |\n' "$@"; }
quotient() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.2f\n", a / b }'; }

# measure NAME OPTION...
measure() {
  local options=("${@:2}") small one two
  small=$(for _ in 1 2 3; do wall_seconds tenth; done | sort -g | sed -n 2p)
  one=$(wall_seconds one_thread)
  two=$(wall_seconds two_threads)
  cmp one.model two.model
  row "$1" "$(quotient "$small" 1)" "$(quotient "$one" 1)" "$(ratio "$one" "$small")" "$(quotient "$two" 1)" \
    "$(quotient "$one" "$two")" "$(grep -o '[0-9]* tied states' tenth.log one_thread.log -h | cut -d ' ' -f 1 | paste -sd /)"
}

heading "Training on AN4, in seconds by the clock" | sed 's/, one thread$//'
row "" "A tenth" "All" "All / a tenth" "All, two threads" "One thread / two" "Tied states"
echo '|---|---|---|---|---|---|---|'
measure Gaussians --acoustic gmm
cp one.model gaussians.model
measure "Adapting them" --from gaussians.model
measure "A network, two epochs" --epochs 2
measure "Adapting the built-in one, two epochs" --from builtin --epochs 2
