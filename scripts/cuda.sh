# Configuring for this machine's GPU, with a compiler fetched if need be. common.sh sources it.

# The compilers that are fetched for drivers that run CUDA 13 and 12. Neither is among those that
# cuda/kernels/compiler.h refuses.
declare -A fetched_cuda=([13]=13.2.2 [12]=12.6)

find_conda() { type -P micromamba || type -P mamba || type -P conda; }

# Puts a compiler for CUDA 12 or 13 in build/cuda-VERSION. NVIDIA's wheels have one only for 13.
fetch_nvcc() {
  local conda version=${fetched_cuda[$1]}
  local folder=build/cuda-$version
  if (($1 >= 13)); then
    echo "Fetching nvcc from PyPI into $folder (about 300 MB)"
    need python3 python3-venv || return
    need_from_pypi --upgrade --target "$folder-wheels" "cuda-toolkit[nvcc,cccl]==$version" || return
    # CMake expects a toolkit's own layout.
    ln -sfn "cuda-$version-wheels/nvidia/cu13" "$folder"
    ln -sfn lib "$folder/lib64"
    ln -sfn libcudart.so.13 "$folder/lib/libcudart.so"
  elif conda=$(find_conda); then
    echo "Fetching nvcc from conda-forge into $folder"
    "$conda" create --yes --quiet --prefix "$PWD/$folder" --override-channels -c conda-forge \
      cuda-nvcc-impl cuda-cudart-static cuda-version="$version" >/dev/null
  else
    echo "This driver runs CUDA 12, whose nvcc is not on PyPI. To use the GPU, install driver" \
      "580, the CUDA 12 toolkit or conda, and run this again."
    return 1
  fi
}

# Configures a folder for this machine's GPUs alone, or for sm_90 if it has none.
configure() {
  local found cards=90 driver=0 runs= options=(-DK1BATCH_CUDA=AUTO)
  if found=$(nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null); then
    cards=$(awk -F, '$1 >= 7.5 { print $1 * 10 }' <<<"$found" | sort -u | paste -sd ';')
    driver=$(awk -F, '{ print int($2); exit }' <<<"$found")
    runs=$((driver >= 580 ? 13 : 12))
    if [[ -z $cards ]] || ((driver < 525)); then
      echo "The GPU needs compute capability 7.5 and driver 525, and has ${found%%$'\n'*}."
      options=(-DK1BATCH_CUDA=OFF) runs=
    elif ((runs < 13)) && [[ $cards =~ [0-9]{3} ]]; then
      echo "A Blackwell card needs CUDA 13.2.2, and so driver 580, and has driver $driver."
      options=(-DK1BATCH_CUDA=OFF) runs=
    fi
  elif [[ -f /etc/nv_tegra_release ]]; then
    cards=all # A Jetson may have no nvidia-smi.
  fi
  local cmake=(cmake -G Ninja --log-level=NOTICE -DK1BATCH_WERROR="${CI:-OFF}"
    -DCMAKE_CUDA_ARCHITECTURES:STRING="${CUDAARCHS:-$cards}" -DK1BATCH_DRIVER_CUDA:STRING="$runs"
    "${options[@]}" -B "$@")
  local folder=$PWD/build/cuda-${fetched_cuda[${runs:-13}]}
  if [[ $runs && -x $folder/bin/nvcc ]]; then
    cmake+=(-DCUDAToolkit_ROOT:PATH="$folder")
    # CMake keeps the compiler that a build folder has, even one that will no longer do.
    grep -qsF "CUDAToolkit_ROOT:PATH=$folder" "$1/CMakeCache.txt" || cmake+=(--fresh)
  fi
  "${cmake[@]}"

  # Fetch only for a GPU that is there, and only if the machine's own compilers would not do.
  [[ $runs && ! -x $folder/bin/nvcc && $* != *K1BATCH_CUDA=OFF* ]] || return 0
  ! grep -q 'kernels\.cu' "$1/compile_commands.json" || return 0
  if fetch_nvcc "$runs"; then
    configure "$@"
  else
    echo "No nvcc was fetched, so the GPU stays unused."
  fi
}
