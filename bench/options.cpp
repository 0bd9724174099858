#include "options.hpp"

#include "bench.hpp"

#include <cstdio>
#include <stdexcept>

namespace bench {
namespace {

struct Options {
    std::vector<std::string> arguments;
    std::map<std::string, std::string> help; // Of each that has been read, by its "--name=".
};

Options& known() {
    static Options instance;
    return instance;
}

} // namespace

void set_arguments(std::vector<std::string> arguments) {
    known().arguments = std::move(arguments);
}

std::vector<std::string> options(const std::string& name, const std::string& help) {
    const std::string prefix = "--" + name + "=";
    std::string& described = known().help[prefix];
    described = help.empty() ? described : help;
    std::vector<std::string> values;
    for (const std::string& argument : known().arguments) {
        if (argument.starts_with(prefix)) {
            values.push_back(argument.substr(prefix.size()));
        }
    }
    return values;
}

std::string option(const std::string& name, const std::string& help) {
    const std::vector<std::string> values = options(name, help);
    return values.empty() ? "" : values.front();
}

void check_arguments() {
    for (const std::string& argument : known().arguments) {
        if (known().help.contains(argument + "=")) {
            throw std::runtime_error(argument + " takes its value after an equals sign");
        }
        if (!known().help.contains(argument.substr(0, argument.find('=') + 1))) {
            throw std::runtime_error("unknown option " + argument + "; --help lists them");
        }
    }
}

void print_options() {
    for (const auto& [prefix, help] : known().help) {
        std::printf("  %s%s\n", prefix.c_str(), help.c_str());
    }
}

} // namespace bench
