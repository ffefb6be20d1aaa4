#!/usr/bin/env bash
# Each way of installing that docs/installing.md gives, from a clone of the last commit, which is then deleted.
source "$(dirname "$0")/support/measure.sh"

if ((EUID != 0)); then
  echo "The install checks need root, for debootstrap and chroot, so they were left out." >&2
  exit 0
fi
rm -rf clone prefix moved parent fetched built system ./*.deb
sounds=/usr/share/asterisk/sounds/en_US_f_Allison/digits
sox "$sounds/4.wav" "$sounds/2.wav" call.wav pad 0.2 2
cp "$root/grammars/digits.gram" .

# check WHAT COMMAND...
check() {
  "${@:2}" || { echo "Failed: $1" >&2 && exit 1; }
  echo "ok: $1"
}
hears() { [[ $("$@") == *"FOUR TWO"*"= 42" ]]; }
listens() { sox call.wav -t s16 - | "$1"; }
lacks() {
  grep -r -l -a "$@"
  (($? == 1))
}
# block LANGUAGE PAGE
block() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/ { /^\`\`\`/!p }" "$root/docs/$2"; }
# In namespaces of its own, so that no mount or process outlives the command.
in_system() { unshare --mount --pid --fork --root=system --mount-proc env -i PATH=/usr/sbin:/usr/bin "$@"; }
decode=(decode -g builtin:digits "$PWD/call.wav")

heading "Installing"
git clone -q "file://$root" clone
clone/run package &>package.log || job_failed package
cmake --install clone/build --prefix "$PWD/prefix" >/dev/null
mv clone/build/*.deb .
rm -rf clone
mv prefix moved
ln -sf moved/bin/tsebe link
check "cmake --install, moved, from another folder" hears env -C / "$PWD/moved/bin/tsebe" "${decode[@]}"
check "the same through a link" hears env -C / "$PWD/link" "${decode[@]}"
check "no installed file names the checkout" lacks -F -e "$PWD" -e ../src/ moved/{bin,include,lib,share/tsebe}

[[ -d debian ]] || { rm -rf new && debootstrap --variant=minbase bookworm new &>debian.log && mv new debian; } || job_failed debian
cp -a debian system
apt-config dump Acquire >system/etc/apt/apt.conf.d/host
cp call.wav ./*.deb system/tmp
in_system sh -c 'apt-get update && apt-get install -y --no-install-recommends /tmp/*.deb' &>apt.log || job_failed apt
check "the package, in a fresh Debian 12" hears in_system tsebe decode -g builtin:digits /tmp/call.wav
check "its dictionary and HTK links" in_system sh -c 'tsebe lexicon Middleton >/dev/null && /usr/libexec/tsebe/htk/HVite -V >/dev/null'
in_system dpkg --purge tsebe >>apt.log
check "purging it leaves nothing" test -z "$(find system/usr -name '*tsebe*')"

mkdir parent
block cmake installing.md >parent/CMakeLists.txt
block cpp library.md >parent/listen.cpp
{
  cmake -S parent -B built -G Ninja -DTSEBE_URL="file://$root" && cmake --build built --parallel "$(nproc)" &&
    cmake --install built --prefix "$PWD/fetched"
} &>fetch.log || job_failed fetch
check "FetchContent" hears listens built/listen
check "it builds no program, server or training" lacks -E 'src/(cli|server|training|scoring|tests)/' built/.ninja_log
check "it leaves the parent's flags alone" lacks -E ' -(W|O|f|DNDEBUG)' <(ninja -C built -t commands CMakeFiles/listen.dir/listen.cpp.o | tail -n 1)
check "it leaves the parent's build type alone" grep -q -x 'CMAKE_BUILD_TYPE:STRING=' built/CMakeCache.txt
rm -rf built
check "the parent, installed" hears listens fetched/bin/listen
