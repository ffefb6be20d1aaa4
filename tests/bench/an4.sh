#!/usr/bin/env bash
# AN4 beside Kaldi: word error, CPU time and memory from WAV files to words, with and without AVX-512. Then two
# threads, one short recording, and where a frame's time goes.
source "$(dirname "$0")/support/measure.sh"

cmake --build "$root/build" --target without_avx512 >/dev/null
export avx2=$root/build/src/libwithout_avx512.so grammar=$shared/htk-reference/decode/common/gram

train() { tsebe train -j 1 "$shared/corpora/an4/train.tsv" -o an4.model; }

# decode MODEL NAME
decode() { tsebe decode -j 1 -m "$1" -g "$grammar" test.tsv --same O=OH --format trn -o "$2.trn"; }
export -f decode

gaussian() { decode an4.model gaussian; }
built_in() { decode builtin built_in; }
gaussian_avx2() { LD_PRELOAD=$avx2 decode an4.model gaussian_avx2; }
built_in_avx2() { LD_PRELOAD=$avx2 decode builtin built_in_avx2; }
train_avx2() { LD_PRELOAD=$avx2 tsebe train -j 1 "$shared/corpora/an4/train.tsv" -o avx2.model; }
batch() { tsebe decode "${options[@]}" -g "$grammar" "$shared/corpora/an4/train.tsv" -o batch.txt; }
one_recording() { tsebe decode -g builtin:phone test/cen8-fcaw-b.wav; }

kaldi() {
  local model=$shared/peers/kaldi-an4
  compute-mfcc-feats --sample-frequency=8000 --use-energy=false --dither=0 scp:wav.scp ark:feats &&
    compute-cmvn-stats ark:feats ark:cmvn &&
    apply-cmvn ark,s,cs:cmvn ark:feats ark:- | splice-feats --left-context=3 --right-context=3 ark:- ark:- |
    transform-feats "$model/final.mat" ark:- ark:- |
      gmm-decode-faster --beam=10 --acoustic-scale=0.0667 "$model/final.mdl" "$model/HCLG.fst" ark:- ark,t:hyp
}

kaldi_words() {
  awk 'NR == FNR { word[$2] = $1; next }
       { for (i = 2; i <= NF; i++) printf "%s ", word[$i]; print "(" $1 ")" }' "$shared/peers/kaldi-an4/words.txt" hyp
}

# result TITLE JOB [TRAINING_JOB]
result() {
  printf '| %s | %s | %s | %s | %s | %s |\n' "$1" "$(word_error test.tsv "$2.trn" --same O=OH)" "${best[${3:-none}]-}" \
    "${best[$2]}" "${best[kaldi]+$(ratio "${best[kaldi]}" "${best[$2]}")}" "$(peak_megabytes "$2")"
}

# wall_seconds THREADS MODEL: the least of five runs over the training set's recordings.
wall_seconds() {
  local options=(-j "$1" -m "$2")
  for _ in 1 2 3 4 5; do timed batch; done | sort -g | sed -n '1s/ .*//p'
}

# multiply_adds MODEL: in the products that score 10 ms of speech, by the shapes in the model's description.
multiply_adds() {
  description_of "$1" | jq '(.shapes | (.mixtures | add // 0) *
    (2 * .dimension + 1) + (.layers | map(.[1] * .[2]) | add // 0)) / .front_end.stacked_frames'
}

# breakdown TITLE JOB MODEL: its best time, shared out as `perf` samples it, in microseconds for 10 ms of speech.
breakdown() {
  export -f "${2?}"
  perf record -q -e cpu-clock -F 2000 -o perf.data bash -c "for _ in {1..10}; do $2; done" &>perf.log || job_failed perf
  perf report -i perf.data --sort symbol -F sample,symbol 2>/dev/null |
    awk -v title="$1" -v frame="${best[$2]}" -v seconds="$seconds" -v work="$(multiply_adds "$3")" '/^ *[0-9]/ {
      part[/Product<int|multiply_pairs/ ? 1 : /log_sum_exp|round_|Rounded|Scorer|ScoreCache|Moments|rectify|largest/ ? 2 : \
        /Viterbi/ ? 3 : /find_links|BackwardPass|ArrivingArcs|TokenColumn|measure_|aperiodicity/ ? 4 : \
        /_frames|FrontEnd|project|Product<float|multiply_floats/ ? 5 : 6] += $1
      all += $1 }
    END { frame *= 1e4 / seconds; printf "| %s |", title
      for (i = 1; i <= 6; i++) printf " %.2f |", frame * part[i] / all
      printf " %.2f | %.2f |\n", frame, 2 * work / 260e3 }'
}

runs=7
jobs=(gaussian built_in gaussian_avx2 built_in_avx2)
if find_kaldi; then jobs+=(kaldi); fi
copy_as_wav "$shared/corpora/an4/test.tsv" test
awk -F '[/.]' 'NR > 1 { print $2, "test/" $2 ".wav" }' test.tsv | LC_ALL=C sort >wav.scp
seconds=$(soxi -DT test/*.wav)
race 1 train train_avx2
race "$runs" "${jobs[@]}"

heading "AN4: $(wc -l <wav.scp) test utterances, $(printf %.0f "$seconds") s; best of $runs runs"
echo "| | Word error | Training, CPU s | WAV to words, CPU s | Speed against Kaldi's | Peak MB |"
echo '|---|---|---|---|---|---|'
result 'Tsebe, Gaussian' gaussian train
result 'Tsebe, built-in' built_in
result 'Gaussian, AVX2' gaussian_avx2 train_avx2
result 'Built-in, AVX2' built_in_avx2
if [[ -n ${best[kaldi]-} ]]; then
  kaldi_words >kaldi.trn
  result Kaldi kaldi
fi
cmp gaussian.trn gaussian_avx2.trn
cmp built_in.trn built_in_avx2.trn

race 21 one_recording
printf '\nOne recording of %.1f s, start to exit: %s CPU s\n' "$(soxi -D test/cen8-fcaw-b.wav)" "${best[one_recording]}"
for model in an4.model builtin; do
  one=$(wall_seconds 1 $model)
  two=$(wall_seconds 2 $model)
  awk -v model=$model '{ printf "Two threads against one, %s: %.2f times\n", model, $1 / $2 }' <<<"$one $two"
done

echo
echo '| | Products | Other scoring | Search | Confidence | Front end | Start-up and the rest | All | Products at 260 GFLOP/s |'
echo '|---|---|---|---|---|---|---|---|---|'
breakdown Gaussian gaussian an4.model
breakdown Built-in built_in "$root/models/tsebe.model"
