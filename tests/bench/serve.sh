#!/usr/bin/env bash
# `tsebe serve` on one core: real-time calls, and then memory over many short ones.
# usage: serve.sh [CALLS [SECONDS [SHORT_CALLS]]]
source "$(dirname "$0")/support/measure.sh"

copy_as_wav "$shared/corpora/lwazi-setswana/test-digits.tsv" turns
heading "Real-time calls of ${2:-30} s: strings of digits, 2 s apart"
PYTHONPATH=$root/tests/server /usr/bin/python3 -B "$root/tests/bench/support/calls.py" turns "${1:-300}" "${2:-30}" "${3:-10000}"
