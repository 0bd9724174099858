#!/usr/bin/env bash
# Builds the billow command and runs a demo, after installing what that needs. Arguments go to `billow demo`.
caller=$PWD
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

configure_release -DBILLOW_BUILD_CLI=ON
cmake --build --preset release --target billow_command >&2
billow=$PWD/build/release/billow
if (($# == 0)); then
    set -- -o "$PWD/build/demo.gif"
fi
cd "$caller" || exit
exec "$billow" demo "$@"
