#!/usr/bin/env bash
# usage: tests/lint/tidy.sh FILE.cpp...   Runs clang-tidy on the files and their headers, with the plugin in own_code.cpp.
set -euo pipefail
cd "$(dirname "$0")/../.."

cmake --build build --target tidy_own_code >&2
tidy=(clang-tidy-16 --quiet --load=build/tests/libtidy_own_code.so --config-file=.clang-tidy)

# The plugin must hide nothing of ours: each planted line has a fault, and each must be reported.
planted=build/tests/planted
mkdir -p $planted
echo 'inline int* in_a_header() { return 0; }' >$planted/planted.h
cat >$planted/planted.cpp <<'END'
#include <stdlib.h>
#include "planted.h"
#include <vector>
using std::swap;
namespace alias = std;
template <typename T> bool in_a_template(const std::vector<T>& all) { return all.size() == 0; }
bool copies(std::vector<int> all) { return in_a_template(all); }
END
found=$("${tidy[@]}" $planted/planted.cpp -- -std=c++20 2>&1 || true)
for place in h:1 cpp:{1,4,5,6,7}; do
  [[ $found == *planted.$place:* ]] || { echo "clang-tidy missed the fault at planted.$place" >&2 && exit 1; }
done

printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" "${tidy[@]}" -p build --extra-arg=-Wno-unknown-warning-option 2>&1 |
  sed '/^[0-9]* warnings\? generated\.$/d'
