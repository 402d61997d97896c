# Everything that examples/run and tests/run need, for a machine without apt or root.
name: divfit
channels:
  - conda-forge
dependencies:
  - gxx >=16
  - binutils
  - cmake >=4.4
  - ninja
  - make
  - pkg-config
  - eigen
  - ceres-solver * cpu*
  - libboost-devel
  - libhwy
  - tbb-devel
  - fmt
  - nlohmann_json
  - cli11
  - fast_float
  - libiconv
  - gtest
  - gmock
  - benchmark
