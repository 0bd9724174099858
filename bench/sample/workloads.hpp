// The sample/* workloads: what every engine is given, and where it writes.
#ifndef BENCH_SAMPLE_WORKLOADS_HPP
#define BENCH_SAMPLE_WORKLOADS_HPP

#include "bench.hpp"
#include "billow/timeline.h"
#include "sample/plain.h"

namespace bench::sample {

struct Key {
    blw_time time;
    float value;
    plain_easing easing; // Of the way to this key.
};

using Track = std::vector<Key>;
using Clip = std::vector<Track>; // Every track ends at the clip's end.

struct Workload {
    std::string name;
    std::vector<Clip> clips;
    bool strided = false; // Into scattered fields of a 64-byte struct, in place of an array a track.
};

std::vector<Workload> workloads();
Workload eased8();

// The same keys with no easing, for an engine that has none.
Workload linear(Workload workload);

const std::vector<size_t>& counts();

using Timeline = std::unique_ptr<blw_timeline, decltype(&blw_timeline_destroy)>;
Timeline bake(const blw_context& context, const Workload& workload);

// Entities that started at random over 30 days, and loop. Each frame moves `now` by 1/60 s.
class Sampler : public Engine {
public:
    Sampler(const Workload& workload, size_t count);
    double items() const override { return static_cast<double>(started.size() * outputs.size()); }
    std::vector<float> result() override;

protected:
    blw_time next_frame() { return now_ += BLW_TICKS_PER_SECOND / 60; }

    std::vector<blw_time> started;
    std::vector<uint32_t> clips; // Empty if there is one clip.
    std::vector<float*> outputs; // Entity i's value is at outputs[track][i * step].
    size_t step;

private:
    blw_time now_;
    std::vector<float> storage_;
};

std::unique_ptr<Engine> make_billow(const blw_context& context, const Workload& workload, size_t count);
std::unique_ptr<Engine> make_plain(const Workload& workload, size_t count);

} // namespace bench::sample

#endif
