#!/usr/bin/env bash
# Fuzzes each parser with libFuzzer, under AddressSanitizer and UndefinedBehaviorSanitizer. Fails on any finding.
# usage: fuzz.sh [SECONDS [TARGET...]]    the time for each, 20 by default; a later run goes on from the last one's inputs
source "$(dirname "$0")/support/measure.sh"
seconds=${1:-20}
seeds=$root/tests/fuzz/seeds

cmake -S "$root" -B . -G Ninja -DTSEBE_TESTS=OFF -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_CXX_FLAGS=\
'-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS' >/dev/null
cmake --build . --target fuzz >/dev/null

# plant TARGET FILE...
plant() {
  mkdir -p "corpus/$1"
  cp "${@:2}" "corpus/$1"
}

divider() { printf '\n----\n'; }

# take_apart MODEL: its description, and then its numbers.
take_apart() {
  local size
  size=$(od -A n -t u8 -j 16 -N 8 "$1")
  head -c $((32 + size)) "$1" | tail -c +33
  divider
  tail -c +$((33 + size)) "$1"
}

make_seeds() {
  local file format
  for file in "$seeds"/*; do plant "$(basename "${file%.*}")" "$file"; done
  plant hparse "$root"/grammars/*.gram
  plant hparse-literal "$seeds"/hparse.*
  plant search "$seeds"/{hparse,jsgf,abnf,slf,arpa}.*

  mkdir -p made
  sox -R -n -r 8000 -b 16 made/a.wav synth 0.06 sine 300 vol 0.5
  for format in '-c 2 stereo.wav' '-e float float.wav' '-e gsm-full-rate gsm.wav' '-e mu-law -r 16000 mu.wav' a.sph a.flac; do
    read -ra file <<<"$format"
    (cd made && sox -R a.wav "${file[@]}")
  done
  plant audio made/*.{wav,sph,flac}

  for format in F T; do
    { sed 's/_D_A_Z_N//' "$seeds/htk-features.config" && echo "SAVECOMPRESSED = $format"; } >made/config
    "$root/build/htk/HCopy" -C made/config made/a.wav "made/$format.mfc"
  done
  for file in F.mfc T.mfc a.wav; do
    { cat "$seeds/htk-features.config" && divider && cat "made/$file"; } >"corpus/htk-features/$file"
  done

  # A model with listed HMMs and Gaussians, and one with trees, a projection and a network.
  awk '/^----$/ { ++part; next } { print >("made/part" part + 0) }' "$seeds/htk-model.txt"
  printf 'TARGETKIND = MFCC\nTARGETRATE = 100000\nNUMCEPS = 2\nSOURCERATE = 1250\n' >made/config
  tsebe convert -H made/part2 -C made/config made/part1 made/part0 -o made/listed.model 2>/dev/null
  plant model made/listed.model
  take_apart made/listed.model >corpus/model/listed
  {
    description_of made/listed.model | jq -c -f "$root/tests/fuzz/network.jq"
    head -c -1 < <(take_apart made/listed.model | sed '1d; /^----$/Q')
    divider
    head -c $((4 * (12 + 7 * 48))) /dev/zero | tr '\0' '<'
  } >corpus/model/network
}

make_seeds
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(ls corpus)

heading "Fuzzing, $seconds s a target"
echo '| Target | Runs | Edges covered | Finding |'
echo '|---|---|---|---|'
status=0
for target in "${targets[@]}"; do
  finding=None
  TSEBE_FUZZ=$target TSEBE_DATA=$root/build/share/tsebe ./fuzz -max_total_time="$seconds" -timeout=30 -malloc_limit_mb=512 \
    -print_final_stats=1 -artifact_prefix="$target-" "corpus/$target" &>"$target.log" || finding="See $PWD/$target.log" status=1
  awk -v target="$target" -v finding="$finding" '/ cov: / { edges = $4 } /^stat::number_of_executed/ { runs = $2 }
    END { printf "| %s | %d | %d | %s |\n", target, runs, edges, finding }' "$target.log"
done
((status == 0))
