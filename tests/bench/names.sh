#!/usr/bin/env bash
# Directories: the cost of a list, the speed of decoding against it, what pruning changes, and name accuracy.
# It prints the tables of docs/directories.md. Name parts (cost, speed, accuracy) to run only those.
source "$(dirname "$0")/support/measure.sh"

corpora=$shared/corpora
names=$shared/peers/names-100000.txt
wide=(--beam 280 --nbest 2) # alternatives keep the rivals of so large a search, on which confidence rests
echo "( \$names )" >names.gram

# decode LIST INPUT [OPTION...]
decode() { tsebe decode -j 1 -g names.gram --list "names=$1" "${@:2}"; }
export -f decode

# column_of NAME MANIFEST
column_of() { awk -F '\t' -v name="$1" 'NR == 1 { while ($++i != name); next } { print $i }' "$2"; }

# directory MANIFEST SIZE: the manifest's sentences, with no language, and then other names.
directory() { column_of text "$1" | cat - "$names" | awk -v size="$2" '!seen[tolower($0)]++ && size-- > 0'; }

seconds_of() { column_of audio "$1" | xargs -d '\n' soxi -D | awk '{ sum += $1 } END { printf "%.0f\n", sum }'; }

# Fifty Sepedi names and forty of the list's own, each said by two voices.
make_synthetic() {
  awk -F '\t' '$2 == "first" { first[n++] = $1 } $2 == "surname" { last[m++] = $1 }
    END { for (i = 0; i < 50; i++) print first[i] "@nso", last[i * 7 % m] "@nso" }' \
    "$shared/dictionaries/sepedi-names.tsv" >spoken.txt
  awk '/^[a-z ]+$/ && NR % 1000 == 0 && ++n <= 40 { print $1 "@eng", $2 "@eng" }' "$names" >>spoken.txt
  paste -s -d '|' spoken.txt | sed 's/.*/( & )/' >spoken.gram
  sed 's/@[a-z]*//g' spoken.txt spoken.txt |
    "$root/tests/bench/support/speak.sh" spoken.gram synthetic 1 "Andrea antonio boris david f2 f4 Henrique" \
      "$corpora"/noise/test-*.flac
}

[[ -f sepedi.tsv ]] || copy_as_wav "$corpora/sepedi-phrases/test.tsv" sepedi
[[ -f words.tsv ]] || copy_as_wav "$corpora/speech-commands/test-other-words.tsv" words
[[ -f an4.tsv ]] || copy_as_wav "$corpora/an4/test.tsv" an4
[[ -f synthetic.tsv && $(wc -l <synthetic.tsv) == 181 ]] || make_synthetic
declare -A titles=([sepedi]='Sepedi phrases' [words]='English words' [synthetic]='Synthetic names')

export list input beam=
first_result() { decode "$list" "$input"; }
all_results() { decode "$list" "$input" --format trn ${beam:+--beam "$beam"}; }

cost() {
  heading "From the list to the first result"
  head -n 10000 "$names" >10000.txt
  cp "$names" 100000.txt
  awk '{ first[NR] = $1; last[NR] = $2 }
    END { for (k = 0; k < 10; k++) for (i = 1; i <= NR; i++) print first[i], last[(i + 997 * k - 1) % NR + 1] }' \
    "$names" >1000000.txt
  input=synthetic/synthetic0050.wav
  printf '| Names | CPU s | MB |\n|---|---|---|\n'
  for size in 10000 100000 1000000; do
    list=$size.txt best=()
    race $((size < 1000000 ? 3 : 1)) first_result
    printf '| %d | %.2f | %d |\n' "$size" "${best[first_result]}" "$(peak_megabytes first_result)"
  done
}

# times_real_time MANIFEST LIST: of at least 1,500 s of speech in one run, less the time to load the list.
times_real_time() {
  local seconds rounds
  seconds=$(seconds_of "$1")
  rounds=$((1500 / seconds + 1))
  column_of audio "$1" | awk -v rounds="$rounds" 'BEGIN { print "id\taudio" } { audio[NR] = $0 }
    END { for (i = 0; i < rounds * NR; i++) print i "\t" audio[i % NR + 1] }' >rounds.tsv
  list=$2 best=()
  input=silence.wav && race 2 first_result
  input=rounds.tsv && race 1 all_results
  awk '{ printf "%.0f\n", $1 * $2 / ($3 - $4) }' <<<"$rounds $seconds ${best[all_results]} ${best[first_result]}"
}

# guesses: for each result in JSON, its status and its best sentence, even if refused.
guesses() { sed -E 's/.*"status":"([a-z-]*)"/\1\t/; s/"text":""//; s/"text":"([^"]*)".*/\t\1/' | cut -f 1,3; }

# changes SET GUESSES: the cells that compare some guesses with the wide search's.
changes() {
  column_of text "$1.tsv" | paste "$2" "$1.wide" - | awk -F '\t' '
    function share(count) { return sprintf("%.1f%% (%d of %d)", 100 * count / NR, count, NR) }
    { results += ($1 == "match" ? $2 : "") != ($3 == "match" ? $4 : ""); guesses += $2 != $4
      right += tolower($2) == tolower($5); wide += tolower($4) == tolower($5) }
    END { printf "%s | %s | %d (%d)\n", share(results), share(guesses), right, wide }'
}

speed() {
  heading "Decoding against 100,000 names"
  sox -n -r 8000 -b 16 silence.wav trim 0 0.1
  printf '| Speech | Beam | Times real time | Results changed | Best guesses changed | Right (wide) |\n'
  printf '|---|---|---|---|---|---|\n'
  for set in sepedi words synthetic; do
    directory "$set.tsv" 100000 >list.txt
    decode list.txt "$set.tsv" --format json "${wide[@]}" | guesses >"$set.wide"
    for beam in 35 ''; do
      decode list.txt "$set.tsv" --format json ${beam:+--beam "$beam"} | guesses >"$set.pruned"
      printf '| %s | %s | %d | %s |\n' "${titles[$set]}" "${beam:-Default}" \
        "$(times_real_time "$set.tsv" list.txt)" "$(changes "$set" "$set.pruned")"
    done
  done
  printf '| AN4 sentences, none in the list | Default | %d | | | |\n' "$(times_real_time an4.tsv "$names")"
}

accuracy() {
  heading "Names heard right, with nothing refused"
  printf '| Speech | 100 names | 10,000 | 100,000 |\n|---|---|---|---|\n'
  for set in sepedi words synthetic; do
    printf '| %s |' "${titles[$set]}"
    for size in 100 10000 100000; do
      directory "$set.tsv" "$size" >list.txt
      decode list.txt "$set.tsv" --format json --reject 0 >"$set-$size.json"
      tsebe score "$set.tsv" "$set-$size.json" |
        awk -F '[][=,]' '/^SENT/ { printf " %.0f%% (%d of %d) |", 100 * $4 / $8, $4, $8 }'
    done
    echo
  done
}

(($#)) || set -- cost speed accuracy
for part; do "$part"; done
