# shellcheck shell=bash
# What every benchmark sources. It moves to the benchmark's own folder, build/bench/NAME, and puts tsebe on the PATH.
# A job is a shell function without arguments that reads only exported variables; its output goes to JOB.log.
set -euo pipefail
shopt -s inherit_errexit

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
shared=$(realpath -m "${TSEBE_SHARED:-$root/../shared}")
if [[ ! -d $shared ]]; then
  echo "The benchmarks read their corpora from $shared, which is missing. TSEBE_SHARED names another folder." >&2
  exit 2
fi
export shared PATH=$root/build:$PATH LC_NUMERIC=C OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
folder=$root/build/bench/$(basename "$0" .sh)
mkdir -p "$folder"
cd "$folder"

job_failed() {
  cat "$1.log" >&2
  echo "$1 failed in $PWD" >&2
  exit 1
}

# timed JOB: its seconds by the clock, then the user plus system time of all its processes, to the millisecond.
timed() {
  local TIMEFORMAT='%3R %3U %3S' times
  times=$({ time "$1" &>"$1.log"; } 2>&1) || job_failed "$1"
  awk '{ printf "%.3f %.3f\n", $1, $2 + $3 }' <<<"$times"
}

# cpu_seconds JOB
cpu_seconds() { timed "$1" | cut -d ' ' -f 2; }

# peak_megabytes JOB: the resident memory of its largest process.
peak_megabytes() {
  export -f "${1?}"
  command time -f %M -o "$1.memory" bash -o pipefail -c "$1" &>"$1.log" || job_failed "$1"
  awk '{ printf "%.0f\n", $1 * 1024 / 1e6 }' "$1.memory"
}

# race RUNS JOB...: sets best[JOB] to its least CPU time. The jobs take turns, so that all meet the same load.
declare -A best
race() {
  local runs=$1 job seconds
  while ((runs--)); do
    for job in "${@:2}"; do
      seconds=$(cpu_seconds "$job")
      best[$job]=$(printf '%s\n' "$seconds" "${best[$job]:-$seconds}" | sort -g | sed -n 1p)
    done
  done
}

# ratio A B
ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.1f\n", a / b }'; }

# word_error REFERENCE HYPOTHESIS [OPTION...]: as in "8.7% (S=50 D=9 I=8 N=773)".
word_error() {
  tsebe score "$@" | awk -F '[][=,]' '/^WORD/ {
    printf "%.1f%% (S=%d D=%d I=%d N=%d)\n", 100 * ($8 + $10 + $12) / $14, $10, $8, $12, $14 }'
}

# details REFERENCE HYPOTHESIS FILTER: what jq makes of the score's details.
details() { tsebe score "$1" "$2" --details --format json | jq -r "$3"; }

# any_sequence: a grammar of the words on standard input, one a line.
any_sequence() { echo "( < $(LC_ALL=C sort -u | paste -sd '|') > )"; }

# word_loop MANIFEST: any sequence of the words in its fourth column, untagged.
word_loop() { tail -n +2 "$1" | cut -f 4 | tr ' ' '\n' | any_sequence; }

# copy_as_wav MANIFEST NAME: writes NAME.tsv, which lists 16-bit WAV copies of the audio in its first column.
copy_as_wav() {
  local audio rest stem
  mkdir -p "$2"
  {
    head -n 1 "$1"
    tail -n +2 "$1" | while IFS=$'\t' read -r audio rest; do
      stem=$(basename "${audio%.*}")
      sox -D "$(dirname "$1")/$audio" -b 16 "$2/$stem.wav"
      printf '%s\t%s\n' "$2/$stem.wav" "$rest"
    done
  } >"$2.tsv"
}

# description_of MODEL: the line of JSON after its header.
description_of() { head -n 1 < <(tail -c +33 "$1"); }

# heading TITLE
heading() {
  printf '\n%s\n%s, %s, one thread\n\n' "$1" "$(tsebe --version)" \
    "$(awk -F ': ' '/^model name/ { name = $2 } END { print name }' /proc/cpuinfo)"
}

# Puts Kaldi's programs on the PATH, installing them under build/ if it can. Fails if there are none.
find_kaldi() {
  local prefix=${KALDI_PREFIX:-$root/build/kaldi}
  PATH=$prefix/bin:$PATH
  if ! command -v gmm-decode-faster >/dev/null && [[ -z ${KALDI_PREFIX-} ]] && command -v micromamba >/dev/null; then
    echo "Installing Kaldi from conda-forge in $prefix" >&2
    micromamba create -q -y -p "$prefix" --override-channels -c conda-forge 'kaldi=*=cpu*' >&2
  fi
  command -v gmm-decode-faster >/dev/null && return
  echo "Kaldi is not in $prefix/bin or on the PATH. To compare with it, set KALDI_PREFIX to the folder that" \
    "holds its bin/, or unset that and install micromamba, which will fetch conda-forge's build." >&2
  return 1
}

# Prints a grammar of the Sepedi test phrases.
sepedi_grammar() {
  awk -F '\t' 'NR > 1 { gsub(/ |$/, "@nso ", $4); print $4 }' "$shared/corpora/sepedi-phrases/test.tsv" | sort -u |
    paste -s -d '|' | sed 's/.*/( & )/'
}
