#include "core/maths.h"
#include "scenes/showcase.h"

/* The road's bearing at some distances along it, in degrees to the right of the camera's. */
static const struct {
    int metres;
    double bearing;
} bends[] = {{0, 68}, {6, 62}, {24, -44}, {36, -46}, {56, 30}, {70, 26}, {96, -16}, {ROAD_POINTS, 0}};

static double heading_at(int metres) {
    size_t next = 1;
    while (bends[next].metres <= metres) {
        next++;
    }
    const double share = (double)(metres - bends[next - 1].metres) / (bends[next].metres - bends[next - 1].metres);
    const double change = (bends[next].bearing - bends[next - 1].bearing) * share * share * (3 - 2 * share);
    return BLWI_PI * (1 - (bends[next - 1].bearing + change) / 180);
}

void showcase_build_road(road_point* road) {
    blw_vec3 position = {-10.5f, 0, -12.5f};
    for (int metres = 0; metres < ROAD_POINTS; metres++) {
        const double heading = heading_at(metres);
        road[metres] = (road_point){position, (float)heading};
        position.x += (float)blwi_sin(heading);
        position.z += (float)blwi_cos(heading);
    }
}

road_point showcase_road_at(const road_point* road, float along, float aside) {
    const road_point from = road[(size_t)along];
    const road_point to = road[(size_t)along + 1];
    const float share = along - (float)(size_t)along;
    const float heading = from.heading + (to.heading - from.heading) * share;
    return (road_point){
        {from.position.x + (to.position.x - from.position.x) * share + aside * (float)blwi_cos(heading), 0,
         from.position.z + (to.position.z - from.position.z) * share - aside * (float)blwi_sin(heading)},
        heading};
}
