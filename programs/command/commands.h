// The subcommands. Each returns the exit status, or throws if it could not run.
#pragma once

#include "programs/command/source.h"

namespace k1b::cli {

// `kat` if the options ask for answers, and `verify` if not.
int check_files(const k1b_config& config, const ReadOptions& options,
                const std::vector<std::string>& paths);

int show_info(const k1b_config& config);

// Times every backend and engine that the machine has, with the rest of this config.
int show_speed(const k1b_config& config);

}  // namespace k1b::cli
