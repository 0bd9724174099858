// Both functions and constants link from C++.
#include <billow/billow.h>

int main() {
    return blw_ease(&blw_ease_quad_in, 0.5F) == 0.25F && blw_seconds(1) == BLW_TICKS_PER_SECOND ? 0 : 1;
}
