#!/usr/bin/env bash
# Input on each side of each limit in docs/limits.md, with 1 GB of address space. Fails unless what is past a limit is
# refused, by name, within a CPU second, and what is within it is taken.
# shellcheck disable=SC2016  # a $ in a grammar is not the shell's
source "$(dirname "$0")/support/measure.sh"
PATH=$root/build/htk:$PATH
status=0

# capped COMMAND...: sets code, seconds and megabytes, and leaves the messages in the file `said`.
capped() {
  code=0
  command time -o cost -f '%U %S %M' prlimit --as=$((1 << 30)) --cpu=60 "$@" >output 2>said || code=$?
  read -r seconds megabytes < <(tail -n 1 cost | awk '{ printf "%.2f %.0f\n", $1 + $2, $3 * 1024 / 1e6 }')
}

fail() {
  echo "FAILED with status $code: $1: $(head -c 300 said)" >&2
  status=1
}

# past WHAT PATTERN COMMAND...
past() {
  capped "${@:3}"
  if ((code == 0 || code > 2)) || ! grep -qE "$2" said || [[ $seconds != 0.* ]]; then fail "$1"; fi
  echo "| $1 | Refused | $seconds | $megabytes |"
}

# within WHAT COMMAND...
within() {
  capped "${@:2}"
  ((code == 0)) || fail "$1"
  echo "| $1 | Taken | $seconds | $megabytes |"
}

# lines COUNT FORMAT: the format for each number from 1, with that number and the one before it.
lines() { awk -v count="$1" -v format="$2" 'BEGIN { for (i = 1; i <= count; ++i) printf format, i, i - 1 }'; }
abnf() { printf '#ABNF 1.0;\nlanguage en; root $a;\n%s\n' "$1" >g.abnf; }
jsgf() { printf '#JSGF V1.0;\ngrammar g;\n%s\n' "$1"; }
# bytes SIZE NUMBER: lowest first.
bytes() { for ((i = 0; i < $1; ++i)); do printf '%b' "$(printf '\\x%02x' $(($2 >> 8 * i & 255)))"; done; }

# wav RATE CHANNELS SECONDS: a sparse file of silence, whose header claims 2 GB.
wav() {
  { printf 'RIFF\xff\xff\xff\x7fWAVEfmt ' && bytes 4 16 && bytes 2 1 && bytes 2 "$2" && bytes 4 "$1" &&
    bytes 4 $((2 * $1 * $2)) && bytes 2 $((2 * $2)) && bytes 2 16 && printf 'data\xff\xff\xff\x7f'; } >a.wav
  truncate -s $((44 + 2 * $1 * $2 * $3)) a.wav
}

files() {
  rm -f huge
  truncate -s 100G huge
  past "A grammar of 100 GB" '^huge: .*limit' tsebe grammar compile huge
  past "A model of 100 GB" '^huge: .*limit' tsebe decode -m huge -g builtin:digits speech.wav
  past "/dev/zero as a grammar" '^/dev/zero: .*limit' tsebe grammar compile /dev/zero
  past "/dev/zero as a recording" '/dev/zero: .*limit' tsebe decode -g builtin:digits /dev/zero
  past "/dev/zero as a model" '^/dev/zero: ' tsebe decode -m /dev/zero -g builtin:digits speech.wav
  past "/dev/zero as a dictionary" '^/dev/zero:' tsebe decode -l /dev/zero -g builtin:digits speech.wav
  past "/dev/zero as transcripts" '^/dev/zero:' tsebe score /dev/zero /dev/zero
  rm huge
  { printf audio && lines 1000 '\tc%d' && printf '\nspeech.wav\n'; } >wide.tsv
  past "A table of 1,001 columns" '^wide.tsv:1: .*limit' tsebe decode -g builtin:digits wide.tsv
  { printf '{"text": ' && lines 1000000 '[' && printf '}\n{}\n'; } >deep.json
  past "JSON nested a million deep" '^deep.json:1: .*limit' tsebe score deep.json deep.json
  echo "$(lines 20001 'w%d ') (a)" >long.trn
  past "Scoring 20,001 words in one utterance" 'limit of 20000' tsebe score long.trn long.trn
  echo "$(lines 20000 'w%d ') (a)" >long.trn
  echo "$(lines 20000 'v%d ') (a)" >wrong.trn
  within "Scoring 20,000, all wrong" tsebe score long.trn wrong.trn
}

nesting() {
  lines 1000000 '(' >g.gram
  past "A million brackets, HParse" '^g.gram:1:201: .*limit' tsebe grammar compile g.gram
  jsgf "public <a> = $(lines 1000000 '(')" >g.jsgf
  past "A million brackets, JSGF" '^g.jsgf:3:.*limit' tsebe grammar compile g.jsgf
  echo "<grammar root='a'><rule id='a'>$(lines 1000000 '<item>')x$(lines 1000000 '</item>')</rule></grammar>" >g.xml
  past "A million elements, SRGS XML" '^g.xml:1:.*limit' tsebe grammar compile g.xml
  echo "$(lines 200 '(') x $(lines 200 ')')" >g.gram
  within "200 brackets" tsebe grammar compile g.gram
  echo "\$v0 = x; $(lines 2000 '$v%d = $v%d;\n') ( \$v2000 )" >g.gram
  past "2,000 definitions, each using the last" '^g.gram:[0-9]+:.*limit' tsebe grammar compile g.gram
  echo "\$v0 = x; $(lines 1990 '$v%d = $v%d;\n') ( \$v1990 )" >g.gram
  within "1,990 of them" tsebe grammar compile g.gram
}

sizes() {
  abnf '$a = x<1-3000000>;'
  past "3 million repeats" '^g.abnf:3:7: .*limit' tsebe grammar compile g.abnf
  abnf '$a = x<1-100000>;'
  within "Decoding with 100,000 repeats" tsebe decode --reject 0 -g g.abnf speech.wav
  { echo '$v0 = x;' && lines 60 '$v%d = ' | awk -v RS=' = ' '{ print $0 " = $v" NR - 1 " $v" NR - 1 ";" }' && echo '( $v60 )'; } >g.gram
  past "60 doublings, HParse" '^g.gram:[0-9]+:.*limit' tsebe grammar compile g.gram
  jsgf "$(sed -E 's/\$(v[0-9]+)/<\1>/g; s/^\(.*/public <a> = &;/' g.gram)" >g.jsgf
  past "60 doublings, JSGF" '^g.jsgf:[0-9]+:.*limit' tsebe grammar compile g.jsgf
  echo "<grammar root='a'><rule id='a'>$(lines 9 '<item repeat="99">')x$(lines 9 '</item>')</rule></grammar>" >g.xml
  past "Repeats of repeats, SRGS XML" '^g.xml:1:.*limit' tsebe grammar compile g.xml
  abnf "\$a = (x {$(lines 60000 t)})<100000>;"
  past "A tag of 60 kB, repeated" '^g.abnf:3:.*limit' tsebe grammar compile g.abnf
  abnf '$a = $<builtin:digits?length=100><10000>;'
  past "A built-in grammar, repeated" '^g.abnf:3:.*limit' tsebe grammar compile g.abnf
  abnf '$a = $names<10000>;'
  lines 10000 'name%d\n' >names.txt
  past "A list, repeated" '^g.abnf:3:.*limit' tsebe grammar compile --list names=names.txt g.abnf
  { echo '(' && head -n 10000001 < <(yes x) && echo ')'; } >g.gram
  past "10 million and one words, spelled out" '^g.gram: .*limit' tsebe grammar compile g.gram
  abnf '$a = x<100000><99>;'
  within "9.9 million words" tsebe generate -n 1 g.abnf
  printf 'N=2000000000 L=2000000000\n' >g.slf
  past "SLF that claims 2 billion nodes" '^g.slf:1:1: ' tsebe grammar compile g.slf
  printf '\\data\\\nngram 1=2000000000\n\\1-grams:\n-1 x\n\\end\\\n' >g.arpa
  past "ARPA that claims 2 billion words" '^g.arpa:2:1: ' tsebe grammar compile g.arpa
  abnf "\$a = $(lines 80 banana)<100000>;"
  past "A search graph of over 100 million states" '^g.abnf: .*limit' tsebe decode -g g.abnf speech.wav
  abnf '$a = x {out = "x"} {out += out}<60>;'
  past "A value that doubles 60 times" 'limit of 65536' tsebe grammar accept g.abnf x
  echo "( $(lines 1001 a) )" >g.gram
  past "A word of 1,001 letters" '^g.gram:1:3: .*limit' tsebe decode -g g.gram speech.wav
  past "Listing 10 billion sentences" '^builtin:digits.*too many' tsebe grammar list 'builtin:digits?length=10'
}

recordings() {
  wav 8000 1 3601
  past "An hour and a second" 'a.wav: .*limit' tsebe decode -g builtin:digits a.wav
  wav 384001 1 1
  past "384,001 Hz" 'a.wav: .*limit' tsebe decode -g builtin:digits a.wav
  wav 8000 65 1
  past "65 channels" 'a.wav: .*limit' tsebe decode -g builtin:digits a.wav
  wav 384000 64 1
  within "A second of 64 channels at 384 kHz, whose header claims 2 GB" tsebe decode -g builtin:digits a.wav
  sox speech.wav a.wav repeat 3600 trim 0 3600
  within "An hour of speech" tsebe decode -g builtin:digits a.wav
  rm a.wav
}

models() {
  local description
  { printf TSEBEMDL && bytes 8 1 && bytes 8 $((1 << 60)) && bytes 8 $((1 << 60)); } >a.model
  past "A model whose header claims an exabyte" '^a.model: .*cut short' tsebe decode -m a.model -g builtin:digits speech.wav
  description=$(description_of "$root/models/tsebe.model" | jq -ac '.shapes.layers[0][1:] = [2000000000, 2000000000]')$'\n'
  { printf TSEBEMDL && bytes 4 1 && printf %s "$description" | gzip | tail -c 8 | head -c 4 &&
    bytes 8 ${#description} && bytes 8 0 && printf %s "$description"; } >a.model
  past "A model whose layer claims as much" '^a.model: .*too few' tsebe decode -m a.model -g builtin:digits speech.wav
  echo a | tee list >dict
  echo "~u u <MEAN> 30000 $(lines 30000 '0 ') $(lines 100000 '~u u%d ~u u ')" >mmf
  past "An MMF that uses a long mean 100,000 times" '^mmf:1: .*limit' tsebe convert -H mmf dict list -o a.model
  printf '\x00\xff\xff\xff\x00\x01\x86\xa0\x7f\xfc\x00\x06' >a.mfc
  past "A parameter file that claims 500 GB" 'a.mfc: .*promises' HCopy a.mfc b.mfc
  lines 1000 '#include "config"\n' >config
  past "A configuration that includes itself" 'config:1: .*limit' HCopy -C config a.mfc b.mfc
}

usual_work() {
  local an4=$shared/corpora/an4
  word_loop "$an4/train.tsv" >an4.gram
  within "Training on AN4" tsebe train "$an4/train.tsv" -l "$an4/lexicon.dict" -o an4.model
  within "Decoding AN4's test set" tsebe decode -g an4.gram "$an4/test.tsv"
}

espeak-ng --stdout 'four two nine' | sox -R - -r 8000 speech.wav
heading "Limits, under a cap of 1 GB"
echo '| Input | Outcome | CPU s | MB |'
echo '|---|---|---|---|'
(($#)) || set -- files nesting sizes recordings models usual_work
for part; do "$part"; done
((status == 0))
