// The flags that Google Benchmark leaves to the suite. Benchmarks read them with bench::option.
#ifndef BENCH_OPTIONS_HPP
#define BENCH_OPTIONS_HPP

#include <string>
#include <vector>

namespace bench {

void set_arguments(std::vector<std::string> arguments);

// Throws if an argument is of no option that has been read.
void check_arguments();

// Describes the options that have been read.
void print_options();

} // namespace bench

#endif
