#!/usr/bin/env bash
# Builds the cargo-fuzz targets into $OUT. They run on another machine, so Z3 and the toolchain's LLVM go beside them.
# Any arguments go to `cargo fuzz build`.
set -euo pipefail

export XDG_DATA_HOME=${WORK:?}/data
cargo fuzz build --target-dir "$WORK/target" "$@"
for target in $(cargo fuzz list); do
    cp "$WORK"/target/*/*/"$target" "${OUT:?}/"
    # Confirming and reducing a hang takes longer than the default limit for one input, and Z3 keeps its memory.
    printf '[libfuzzer]\ntimeout = 300\ndetect_leaks = 0\n' >"$OUT/$target.options"
done
cp "$XDG_DATA_HOME"/gepard/z3-*/libz3.so "$OUT/"
mkdir -p "$OUT/llvm"
cp "$(rustc --print sysroot)"/lib/libLLVM* "$OUT/llvm/"
