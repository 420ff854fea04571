# Sets K1BATCH_SECP256K1 to the libsecp256k1 target: a parent project's own, or the system's.
if(TARGET secp256k1)
  set(K1BATCH_SECP256K1 secp256k1)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(k1batch_secp256k1 REQUIRED IMPORTED_TARGET GLOBAL libsecp256k1>=0.2.0)
  set(K1BATCH_SECP256K1 PkgConfig::k1batch_secp256k1)
endif()
