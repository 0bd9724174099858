#!/usr/bin/env bash
# Builds Billow and runs its tests, after installing what that needs. Arguments go to ctest, as in -R cloth.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

configure_release -DBILLOW_BUILD_TESTS=ON
cmake --build --preset release
ctest --preset release --no-tests=error "$@"
