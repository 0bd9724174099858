#!/usr/bin/env bash
# Redraws the pictures in docs/images: all of them, or those named.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

need_packages imagemagick
configure_release -DBILLOW_BUILD_CLI=ON -DBILLOW_BUILD_EXAMPLES=ON
quietly cmake --build --preset release --target billow_command billow_film
billow=build/release/billow
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

picture_game() {
    build/release/billow_film docs/images/game.gif --frames 48
}

# The names come from the library, so that the gallery cannot miss one.
easing_names() {
    cc -x c -Iinclude -o "$work/names" - -Lbuild/release -lbillow -lm <<'END'
#include <billow/ease.h>
#include <stdio.h>
int main(void) {
    for (size_t i = 0; blw_easing_name(i) != NULL; i++) puts(blw_easing_name(i));
}
END
    "$work/names"
}

# draw_sheet SHEET COLUMNS reads names, and tiles their plots. The crop leaves the area between the axes, and eroding
# the white thickens the curve enough to survive shrinking.
draw_sheet() {
    local name tiles=()
    while read -r name; do
        "$billow" plot "$name" -o "$work/plot.png" >/dev/null
        convert "$work/plot.png" -crop 558x364+63+78 +repage -morphology Erode Disk:2 -resize '144x104!' \
            "$work/$name.png"
        tiles+=(-label "${name#Curves.}" "$work/$name.png")
    done
    montage -font DejaVu-Sans -pointsize 10 -fill '#1F2630' "${tiles[@]}" -tile "$2x" -geometry '146x104+2+7' miff:- |
        convert - +dither -colors 48 -strip "PNG8:docs/images/easings-$1.png"
}

picture_easings() {
    local flutter='^Curves\.' css='^(linear|ease|step)'
    easing_names >"$work/names.txt"
    grep -E "$css" "$work/names.txt" | draw_sheet css 4
    grep -Ev "$css|$flutter" "$work/names.txt" | draw_sheet families 6
    grep -E "$flutter" "$work/names.txt" | draw_sheet flutter 6
}

run_steps picture 'game easings' "$@"
