# Configuring for this machine's GPU, with a compiler fetched if need be. common.sh sources it.

# Puts a compiler for CUDA 12 or 13 in build/cuda. NVIDIA's wheels have one only for 13.
fetch_nvcc() {
  local conda
  if (($1 >= 13)); then
    echo "Fetching nvcc from PyPI into build/cuda (about 270 MB)"
    need python3 python3-venv || return
    need_from_pypi --upgrade --target build/cuda-wheels 'cuda-toolkit[nvcc,cccl]==13.0.*' || return
    # CMake expects a toolkit's own layout.
    ln -sfn cuda-wheels/nvidia/cu13 build/cuda
    ln -sfn lib build/cuda/lib64
    ln -sfn libcudart.so.13 build/cuda/lib/libcudart.so
  elif conda=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "Fetching nvcc from conda-forge into build/cuda"
    "$conda" create --yes --quiet --prefix "$PWD/build/cuda" --override-channels -c conda-forge \
      cuda-nvcc-impl cuda-cudart-static cuda-version=12.9 >/dev/null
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
    fi
  elif [[ -f /etc/nv_tegra_release ]]; then
    cards=all # A Jetson may have no nvidia-smi.
  fi
  local cmake=(cmake -G Ninja --log-level=NOTICE
    -DCMAKE_CUDA_ARCHITECTURES:STRING="${CUDAARCHS:-$cards}" -DK1BATCH_DRIVER_CUDA:STRING="$runs"
    "${options[@]}" -B "$@")
  [[ ! -x build/cuda/bin/nvcc ]] || cmake+=(-DCUDAToolkit_ROOT:PATH="$PWD/build/cuda")
  "${cmake[@]}"

  # Fetch only for a GPU that is there, and only if the machine's own compilers would not do.
  [[ $runs && ! -x build/cuda/bin/nvcc && $* != *K1BATCH_CUDA=OFF* ]] || return 0
  ! grep -q '^CMAKE_CUDA_COMPILER:' "$1/CMakeCache.txt" || return 0
  if fetch_nvcc "$runs"; then
    configure "$@"
  else
    echo "No nvcc was fetched, so the GPU stays unused."
  fi
}
