#!/bin/bash
# Gathers into the folder $1 what it takes to test on Windows from Debian Linux: wine 10, and Windows' builds of Python,
# git, PowerShell and Claude Code. What is there already is kept. Making wine's root takes debootstrap, as root.
set -euo pipefail
mkdir -p "$1"
cd "$1"

MIRROR=${MIRROR:-http://deb.debian.org/debian}
CLAUDE=${CLAUDE:-2.1.358}

from_conda() {
  test -d "$1/conda-meta" || micromamba create --yes --quiet --prefix "$PWD/$1" --platform win-64 -c conda-forge "${@:2}"
}

# Git for Windows is in no package registry that serves Linux, so it is built from Debian's source.
build_git() {
  command -v x86_64-w64-mingw32-gcc >/dev/null ||
    apt-get install -y -qq --no-install-recommends gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev dpkg-dev
  rm -rf source
  mkdir -p source/lists/partial git
  (
    cd source
    echo "deb-src $MIRROR bookworm main" >sources.list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists"
      -o Dir::Cache::SrcPkgCache= -o Dir::Cache::PkgCache=)
    "${apt[@]}" update
    "${apt[@]}" source git
    cd git-*/
    sed -i 's/NTSecAPI.h/ntsecapi.h/' wrapper.c
    sed -i 's/Psapi.h/psapi.h/; s/tlHelp32.h/tlhelp32.h/' compat/win32/trace2_win32_process_info.c
    sed -i 's/^#ifdef DETECT_MSYS_TTY/#if 0/' compat/winansi.c # That test crashes on wine's pipes.
    nice make --quiet -j2 git.exe uname_S=MINGW uname_R=3.0 uname_M=x86_64 uname_O=Msys MSYSTEM=MINGW64 prefix=/mingw64 \
      CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar RC='x86_64-w64-mingw32-windres -O coff' CFLAGS='-O0 -w' \
      NO_CURL=1 NO_OPENSSL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 NO_PERL=1 NO_TCLTK=1 \
      USE_LIBPCRE= USE_GETTEXT_SCHEME= USE_NED_ALLOCATOR= LDFLAGS=-static
    cp git.exe ../../git/
  )
  rm -rf source
}

test -x root/usr/lib/wine/wine64 || debootstrap --variant=minbase --include=wine,wine64 trixie root "$MIRROR"
from_conda python python=3.12 pip
from_conda pwsh powershell
if ! test -f claude/claude.exe; then
  mkdir -p claude
  tar -xzf "claude/$(npm pack --silent --pack-destination claude "@anthropic-ai/claude-code-win32-x64@$CLAUDE")" \
    -C claude --strip-components 1
  rm claude/*.tgz
fi
test -f git/git.exe || build_git
