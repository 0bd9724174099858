#include "skin/figure.hpp"

#include "scenes/random.h"

#include <cmath>

namespace bench::skin {

Figure::Figure(size_t characters) {
    random_source random = {1};
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        const float angle = random_float(&random, -3.14f, 3.14f);
        const float height = 2 * static_cast<float>(vertex) / vertex_count;
        positions.push_back({0.2f * std::cos(angle), height, 0.2f * std::sin(angle)});
        normals.push_back({std::cos(angle), 0, std::sin(angle)});
        float left = 1;
        for (size_t i = 0; i < influence_count; i++) {
            const size_t nearest = vertex * joint_count / vertex_count;
            joints.push_back(static_cast<uint16_t>((nearest + 2 * i + random_below(&random, 2)) % joint_count));
            weights.push_back(i + 1 < influence_count ? left * random_float(&random, 0.3f, 0.7f) : left);
            left -= weights.back();
        }
    }
    for (size_t i = 0; i < characters * joint_count; i++) {
        const float angle = random_float(&random, -1, 1);
        const float shift = random_float(&random, -1, 1);
        const float c = std::cos(angle);
        const float s = std::sin(angle);
        matrices.insert(matrices.end(), {c, s, 0, 0, -s * c, c * c, s, 0, s * s, -s * c, c, 0, shift, 1, -shift, 1});
    }
}

} // namespace bench::skin
