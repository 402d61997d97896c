# shellcheck shell=bash
# The set-up that examples/run, tests/run and .ci/run share. Source it from the repository's root.

build_packages=(ninja-build make pkg-config libeigen3-dev libceres-dev libboost-dev libhwy-dev
  libtbb-dev libfmt-dev nlohmann-json3-dev libcli11-dev libfast-float-dev libgtest-dev libgmock-dev
  libbenchmark-dev)
cores=$(getconf _NPROCESSORS_ONLN)

# Inside the environment from environment.yml, everything is already there.
in_conda_environment() { [[ -f ${CONDA_PREFIX:-/none}/include/ceres/ceres.h ]]; }

install_packages() {
  if in_conda_environment || ! command -v apt-get >/dev/null; then return; fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return; fi
  echo "Installing with apt: ${missing[*]}"
  if ((EUID != 0)); then as_root=(sudo); fi
  if ! "${as_root[@]}" apt-get update -qq ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null; then
    echo "Could not install: ${missing[*]}. Without root, use environment.yml (see the README)." >&2
    exit 1
  fi
}

# Builds the given targets in build/.
build() {
  install_packages "${build_packages[@]}"
  if ! cmake --preset default --log-level=WARNING ${CI:+-DDIVFIT_WARNINGS_AS_ERRORS=ON}; then
    echo "divfit needs GCC 16, CMake 4.4 and these, by their Debian names: ${build_packages[*]}" >&2
    echo "Install them with your package manager, or use environment.yml (see the README)." >&2
    exit 1
  fi
  cmake --build --preset default --parallel "$cores" --target "$@"
}
