#!/usr/bin/env bash
# Builds the example plugin as OUTPUT (default: ExampleFolds.so). It needs LLVM 22's headers and a C++ compiler.
set -euo pipefail
read -ra flags < <("${LLVM_CONFIG:-llvm-config-22}" --cxxflags)
"${CXX:-c++}" "${flags[@]}" -shared -fPIC "$(dirname "${BASH_SOURCE[0]}")/ExampleFolds.cpp" -o "${1:-ExampleFolds.so}"
