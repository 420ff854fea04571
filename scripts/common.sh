# Shared by the scripts in this folder. Source it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PATH:/usr/local/cuda/bin

# Installs the Debian or Ubuntu packages that are missing. Write PROGRAM=PACKAGE for a package that
# is not needed if the program is already on the PATH.
need() {
  local each missing=() sudo=()
  for each; do
    if [[ $each == *=* ]]; then
      command -v "${each%=*}" >/dev/null || missing+=("${each#*=}")
    elif [[ $(dpkg-query -W -f '${db:Status-Status}' "$each" 2>/dev/null) != installed ]]; then
      missing+=("$each")
    fi
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || sudo=(sudo)
  # Scripts that run at once take turns with apt.
  flock scripts "${sudo[@]}" apt-get update -qq
  flock scripts "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_for_programs() {
  need g++ cmake=cmake ninja=ninja-build pkg-config=pkg-config libsecp256k1-dev libssl-dev \
    libcli11-dev libcsv-dev libfmt-dev libsodium-dev nlohmann-json3-dev
}

need_for_tests() {
  need_for_programs
  need libgtest-dev libbenchmark-dev librust-cc-dev python3 python3-dev python3-venv git=git dpkg-dev file=file \
    ip=iproute2 go=golang-go cargo=cargo cargo-clippy=rust-clippy rustfmt=rustfmt
}

# A compiler for Windows, and Wine with its files in the build folder.
need_for_windows() {
  need g++-mingw-w64-x86-64-posix wine wine64
  export WINEPREFIX=$PWD/build/wine WINEDEBUG=-all
}

# Installs Python packages into the build folder, and puts their programs on the PATH.
need_from_pypi() {
  [[ -x build/venv/bin/pip ]] || /usr/bin/python3 -m venv build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check "$@"
  PATH=$PWD/build/venv/bin:$PATH
}

source scripts/cuda.sh

# Installs what the tests need, and builds them in build/.
build_tests() {
  need_for_tests
  need_from_pypi z3-solver==5.5.0.0 python-flint==0.9.0
  if command -v nvcc >/dev/null && ! command -v nvdisasm >/dev/null; then
    need_from_pypi 'nvidia-cuda-nvdisasm>=13'
    PATH=$PATH:$(dirname "$(find "$PWD/build/venv" -name nvdisasm -type f)")
  fi
  configure build -DBUILD_TESTING=ON -DPython3_EXECUTABLE="$PWD/build/venv/bin/python"
  build build all
}

# Configures a folder for the host build by Clang, with these flags and then these options.
configure_with_clang() {
  need_for_tests
  need clang++=clang
  need "libclang-rt-$(clang -dumpversion | cut -d. -f1)-dev"
  configure "$1" -DK1BATCH_CUDA=OFF -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only $2" "${@:3}"
}

# One build serves both AddressSanitizer and the fuzzer. tests/CMakeLists.txt adds more of the
# fuzzer's hooks to the parsers alone, since they would double the time of the arithmetic.
configure_with_asan() {
  configure_with_clang build/asan '-fsanitize=address,undefined -fno-sanitize-recover=all -fsanitize-coverage=inline-8bit-counters,pc-table'
}

# Copies the project to a folder, where an audit may rewrite it.
copy_source() {
  rm -rf "$1"
  mkdir -p "$1"
  git ls-files -z --cached --others --exclude-standard | xargs -0 cp -Pp --parents -t "$1"
}

# Runs a GoogleTest command in one process for each CPU.
in_shards() {
  seq 0 $(($(nproc) - 1)) | GTEST_TOTAL_SHARDS=$(nproc) xargs -P 0 -I {} env GTEST_SHARD_INDEX={} "$@" --gtest_brief=1
}

build() {
  cmake --build "$1" --parallel "$(nproc)" --target "${@:2}"
}
