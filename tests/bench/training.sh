#!/usr/bin/env bash
# How training and adaptation scale with threads and with the corpus: all of AN4 against a tenth of it.
source "$(dirname "$0")/support/measure.sh"

all=$shared/corpora/an4/train.tsv
awk -v folder="$(dirname "$all")" 'NR == 1 { print } NR % 10 == 2 { print folder "/" $0 }' "$all" >tenth.tsv

tenth() { tsebe train -j 1 tenth.tsv "${options[@]}" -o tenth.model; }
one_thread() { tsebe train -j 1 "$all" "${options[@]}" -o one.model; }
two_threads() { tsebe train -j 2 "$all" "${options[@]}" -o two.model; }

# measure NAME OPTION...
measure() {
  local options=("${@:2}") small one two
  small=$(for _ in 1 2 3; do cpu_seconds tenth; done | sort -g | sed -n 2p)
  one=$(timed one_thread)
  two=$(timed two_threads)
  cmp one.model two.model
  awk -v name="$1" '{ printf "| %s | %.2f | %.2f | %.1f | %.2f |\n", name, $1, $3, $3 / $1, $2 / $4 }' <<<"$small $one $two"
}

heading "Training on AN4" | sed 's/, one thread$//'
echo '| | A tenth, CPU s | All, CPU s | All / a tenth | Speed of two threads, by the clock |'
echo '|---|---|---|---|---|'
measure Gaussians --acoustic gmm
cp one.model gaussians.model
measure "Adapting them" --from gaussians.model
measure "A network, two epochs" --epochs 2
measure "Adapting the built-in one, two epochs" --from builtin --epochs 2
