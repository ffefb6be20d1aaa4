#!/usr/bin/env bash
# Makes, in the working folder, the files that the manual's commands take for granted. tsebe must be on the PATH.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
sounds=/usr/share/asterisk/sounds/en_US_f_Allison/digits
names=(ZERO ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE)

# copy FILE NAME...
copy() { for name in "${@:2}"; do cp -r "$1" "$name"; done; }

# say FILE DIGIT DIGIT: prints the words.
say() {
  sox "$sounds/$2.wav" "$sounds/$3.wav" "$1" pad 0.2 0.2
  echo "${names[$2]} ${names[$3]}"
}

# What a checkout has.
cp -r "$root/grammars" .
ln -s "$root/tests" .
mkdir build
ln -s "$(command -v tsebe)" build

# Recordings, and their transcripts in each form.
mkdir calls
printf 'audio\tspeaker\tlanguages\ttext\n' >calls.tsv
echo '#!MLF!#' >words.mlf
for digit in {0..9}; do
  words=$(say "calls/call$digit.wav" "$digit" $(((digit + 3) % 10)))
  printf 'calls/call%s.wav\tallison\teng\t%s\n' "$digit" "$words" >>calls.tsv
  printf '"*/call%s.lab"\n%s\n.\n' "$digit" "${words/ /$'\n'}" >>words.mlf
  recordings+="<recording audio=\"CORPUS/audio/CORPUS_$digit.wav\"><orth>$words</orth></recording>"
done
copy calls.tsv {more-calls,manifest,train,test}.tsv
copy calls/call1.wav {call,pin,goodbye,001,002}.wav
ln -s calls wav
cp words.mlf calls
sox call.wav call.ul
sox -R -n -r 8000 noise.wav synth 3 pinknoise vol 0.3
copy noise.wav office.wav
for corpus in nchlt_{nso,eng}; do
  mkdir -p "$corpus"/{transcriptions,audio}
  for digit in {0..9}; do cp "calls/call$digit.wav" "$corpus/audio/${corpus}_$digit.wav"; done
  echo "<corpus name=\"${corpus/_/ }\"><speaker id=\"1\">${recordings//CORPUS/$corpus}</speaker></corpus>" |
    tee "$corpus/transcriptions/$corpus.trn.xml" >"$corpus/transcriptions/$corpus.tst.xml"
done

# Text and grammars.
printf 'id\ttext\n1\tdial pedi tharo four\n' >raw.tsv
printf 'id\tlanguages\ttext\n2\teng nso nso eng\tcall tee pedi please\n' >tagged.tsv
echo 'dial one two' >more.txt
printf 'name,value\nJohn Smith,2041\nThabo Mokoena,101\n' >staff.csv
echo "( [ CALL ] \$names )" >call.gram
echo "( < $(IFS='|' && echo "${names[*]}") > )" >gram
copy gram {words,calls,menu}.gram

# Models and results.
tsebe train -j 1 calls.tsv --plain-mfcc -o calls.model
copy calls.model lwazi-setswana-clustered.model
tsebe segment -j 1 calls -o chunks.tsv
tsebe decode -j 1 -g gram calls.tsv --format json -o results.json
copy results.json {old,new}.json

# What an HTK recipe leaves.
tsebe convert calls.model -g gram -o exported
cp exported/* .
copy config hcopy.config
copy hmmlist tiedlist
echo 'silence [] sil' >>dict
sed -n '/^~[^o]/q; p' hmmdefs >macros
tsebe HParse gram wdnet
tsebe HCopy -C config calls/call1.wav call1.mfc
echo call1.mfc | tee train.scp >test.scp
copy words.mlf testref.mlf
sed 's/\.lab"/.rec"/' words.mlf >recout.mlf
