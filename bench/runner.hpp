// Makes Google Benchmark's releases behave alike.
#ifndef BENCH_RUNNER_HPP
#define BENCH_RUNNER_HPP

#include <string>
#include <vector>

namespace bench {

// Lets Google Benchmark take its flags, and returns the rest. For --help, it calls print_help and exits.
std::vector<std::string> initialise(int argc, char** argv, void (*print_help)());

// Runs the registered benchmarks that --benchmark_filter matches, or else the default filter. Returns how many.
size_t run_registered(const std::string& default_filter);

} // namespace bench

#endif
