#!/usr/bin/env bash
# HVite on AN4 with HTK's cross-word triphones, unpruned, from parameter files; then `convert` in both directions.
source "$(dirname "$0")/support/measure.sh"

export recorded=$shared/htk-reference/decode

hvite() {
  tsebe HVite -C "$recorded/models/xwrd8/config" -H "$recorded/models/xwrd8/hmmdefs" -S all.scp -l '*' -i out.mlf \
    -w "$recorded/common/wdnet" -p -80.0 "$recorded/common/dict" "$recorded/models/xwrd8/hmmlist"
}

mkdir -p mfc
sed 's|^\.\./||' "$recorded/common/all.scp" >all.scp
awk -F '[/.]' '{ print "\"" ENVIRON["shared"] "/corpora/an4/audio/" $2 ".flac\"", $0 }' all.scp >pairs.scp
tsebe HCopy -C "$recorded/common/hcopy.config" -S pairs.scp
taskset -pc "$(taskset -pc $$ | grep -oP ': \K\d+')" $$ >/dev/null
race 5 hvite

heading "HVite: $(wc -l <all.scp) AN4 utterances, cross-word triphones, unpruned; best of 5 runs"
echo "CPU s:                  ${best[hvite]} (target 1.5; HTK 3.4.1 was recorded at 15)"
echo "Peak MB:                $(peak_megabytes hvite)"
echo "Words that differ from HTK's: $(word_error "$recorded/04-xwrd8-all/expected.mlf" out.mlf)"

an4=$shared/corpora/an4
decode() {
  tsebe decode -m converted.model -g "$recorded/common/gram" "$an4/test.tsv" --reject 0 --format mlf "$@" >decoded.mlf
}
error_of() { word_error "$an4/test.tsv" "$1" --same O=OH | cut -d ' ' -f 1; }

# converted TITLE MODELS PENALTY RUN
converted() {
  tsebe convert -H "$recorded/models/$2/hmmdefs" -C "$recorded/common/hcopy.config" --sample-rate 8000 --word-penalty "$3" \
    "$recorded/common/dict" "$recorded/models/$2/hmmlist" -o converted.model
  decode
  echo "| $1 | $3 | $(error_of "$recorded/$4/expected.mlf") | $(error_of decoded.mlf) |"
}

heading "From HTK to Tsebe: word error"
echo "| HTK's models, 8 Gaussians a state | Penalty | HVite | \`decode\`, converted |"
echo '|---|---|---|---|'
converted Monophones mono8 40 02-mono8-all
converted "Word-internal triphones" wint8 80 03-wint8-all
converted "Cross-word triphones" xwrd8 80 04-xwrd8-all

heading "From Tsebe to HTK: HVite against decode"
tsebe train -j 1 "$an4/train.tsv" --plain-mfcc -o converted.model &>train.log || job_failed train
tsebe convert converted.model -g "$recorded/common/gram" -o htk 2>convert.log
read -ra weights < <(sed -n 's/# For HVite//p' htk/config)
cut -d '"' -f 2 pairs.scp | xargs -d '\n' tsebe HVite -C htk/config -H htk/hmmdefs "${weights[@]}" -l '*' -i out.mlf \
  -w "$recorded/common/wdnet" htk/dict htk/hmmlist
for beam in '' 300; do
  decode ${beam:+--beam $beam}
  tsebe score decoded.mlf out.mlf --same O=OH --format json |
    jq -r --arg beam "${beam:-default}" '"Beam \($beam): the same words in \(.right_sentences) of \(.sentences) utterances"'
done
