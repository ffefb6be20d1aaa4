#!/usr/bin/env bash
# Every command but `train`, the library and the server, on the least input, a usual one, and ten times that.
# usage: scale.sh [PATTERN]   runs only the rows whose names match
# shellcheck disable=SC2016,SC2034 # `row` expands its command
source "$(dirname "$0")/support/measure.sh"

pattern=${1-}
htk=$shared/htk-reference/decode
declare -A times=([least]=0 [usual]=1 [tenfold]=10)
python() { PYTHONPATH=$root/tests/server /usr/bin/python3 -B "$root/tests/bench/support/$1" "${@:2}"; }

# Each of these prints the CPU seconds and the peak kB of one run.
program() {
  local TIMEFORMAT='%3U %3S' seconds
  seconds=$({ time command time -f %M -o memory "$@" >/dev/null 2>job.log; } 2>&1) || job_failed job
  awk '{ print $1 + $2, $3 }' <<<"$seconds $(<memory)"
}
server() { python scale_client.py "$@"; }

# row NAME COMMAND: runs it in each size's folder, where $n is 1, 1000 or 10000. The best of up to 5 runs counts; they
# stop after a CPU second.
row() {
  [[ $1 =~ $pattern ]] || return 0
  local size n runs
  for size in least usual tenfold; do
    n=$((times[$size] ? 1000 * times[$size] : 1)) runs=
    while awk '{ sum += $1 } END { exit NR > 5 || sum > 1 }' <<<"$runs"; do
      runs+=$(cd "$size" && rm -rf out && mkdir out && eval "$2")$'\n'
    done
    printf %s "$runs" | sort -g | sed -n 1p
  done | paste -s | awk -v name="$1" -v input="$input" '{
    printf "| %s | %s | %.3f | %.3f | %.2f | %.1f | %.0f | %.0f | %.0f |\n", name, input, $1, $3, $5, $5 / $3,
      $2 * 1.024e-3, $4 * 1.024e-3, $6 * 1.024e-3 }'
}

# own 'COMMAND [OPTION...]' ARGUMENTS: a row for one of Tsebe's commands, named by the first part.
own() { row "\`$1\`" "program tsebe $1 $2"; }

cmake --build "$root/build" --target make_calls >/dev/null
for size in "${!times[@]}"; do
  [[ $size/digits.gram -nt $root/tests/bench/support/scale_inputs.py ]] && continue
  rm -rf "$size"
  python scale_inputs.py "$size" "${times[$size]}" "$shared/dictionaries/sepedi-word-counts.tsv"
  tsebe HParse "$size/words.gram" "$size/words.slf"
done
taskset -pc "$(taskset -pc $$ | grep -oP ': \K\d+')" $$ >/dev/null

heading "Every command"
echo '| Command | Usual input | CPU s: least | usual | tenfold | Ratio | Peak MB: least | usual | tenfold |'
echo '|---|---|---|---|---|---|---|---|---|'

input='300 answers'
for format in text json mlf trn ctm textgrid manifest; do
  own "decode --format $format" '-g builtin:digits answers.tsv -o out/results'
done
own align answers.tsv
own segment answers.tsv
own HCopy "-C $htk/common/hcopy.config -S pairs.scp"
own HVite "-C $htk/common/hcopy.config -H $htk/models/mono8/hmmdefs -w digits.gram -S answers.scp -i out/mlf \
  $htk/common/dict $htk/models/mono8/hmmlist"
row '`serve`, uploads' 'server upload wav/*'

input='A 5-minute call'
own decode '-g builtin:digits call.tsv'
own 'decode --nbest 5' '-g builtin:digits call.tsv'
own align call.tsv
own segment call.wav
row 'A `Session`' "program $root/build/src/make_calls listen builtin:digits call.raw"
row '`serve`, a stream' 'server stream call.raw'

input='5,000 sentences'
for format in tsv json mlf trn ctm; do row "\`score\`, $format" "program tsebe score lab.$format rec.$format"; done
own 'score --format json' 'lab.tsv rec.tsv'
own 'score --details' 'lab.tsv rec.tsv'
own 'score --compare' 'lab.trn lab.tsv rec.tsv'
own 'score --report' 'out/html lab.tsv rec.tsv'
own HResults '-I lab.mlf /dev/null rec.mlf'
own mixing lab.tsv
own 'mixing --retag' lab.tsv
own 'mixing --tag-from' 'lab.tsv rec.trn'
own ngram lab.tsv
input='A 1,000-word sentence'
own 'score --format json' 'long-lab.trn long-rec.trn'

input='5,000 names'
names='names.gram --list names=names.csv'
for action in compile list draw; do own "grammar $action" "$names"; done
own 'grammar accept' "$names"' "CALL $(sed -n "2s/,.*//p" names.csv)"'
own 'lexicon -g' "$names"
own 'decode --list' 'names=names.csv -g names.gram wav/0.wav'

input='5,000 words'
own HParse 'words.gram out/slf'
own 'phones -l' words.dict
row '`convert`, from HTK' "program tsebe convert -H $htk/models/mono8/hmmdefs -C $htk/common/hcopy.config \
  --sample-rate 8000 words.dict $htk/models/mono8/hmmlist -o words.model"
row '`convert`, to HTK' 'program tsebe convert words.model -o out'

input='10,000 sentences'
own generate 'builtin:dial -n ${n}0'
own HSGen '-n ${n}0 ../usual/words.slf ../usual/words.dict'
input='1,000 prompts'
own 'generate --cover' 'builtin:dial -n $n'
