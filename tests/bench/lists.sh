#!/usr/bin/env bash
# From a list of names to a finished word network.
source "$(dirname "$0")/support/measure.sh"

names=$shared/peers/names-100000.txt
echo "( CALL \$names )" >call.gram
awk 'NR % 10 == 0' "$names" >10000.txt
cp "$names" 100000.txt
awk '{ for (i = 0; i < 10; i++) print $1 substr("abcdefghij", i + 1, 1), $2 substr("abcdefghij", i + 1, 1) }' "$names" >1000000.txt
awk 'BEGIN { print "name,value" } { print $0 "," NR }' "$names" >100000.csv
awk '{ for (i = 0; i < 50; i++) $0 = $0 ",other" i; print }' 100000.csv >wide.csv

load() { tsebe grammar list call.gram --list "names=$list" --max-words 0; }

heading "Lists: to a word network, for the whole process; best of 3 runs"
echo "| List | CPU s | Peak MB |"
echo "|---|---|---|"
for row in "10000.txt 10,000 names" "100000.txt 100,000 names" "1000000.txt 1,000,000 names" \
  "100000.csv 100,000 names, each with a value" "wide.csv The same, with 50 other columns"; do
  export list=${row%% *}
  best=()
  race 3 load
  echo "| ${row#* } | ${best[load]} | $(peak_megabytes load) |"
done
