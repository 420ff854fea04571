// JSON that is safe to hold in memory, and in which nothing hides anything else.
#pragma once

#include <nlohmann/json.hpp>

namespace k1b::cli {

// Throws FileError past the limits of depth and of values, for a name that an object has twice, and
// for a NUL. Throws nlohmann's exceptions for other errors.
nlohmann::json parse_json(std::string_view text);

}  // namespace k1b::cli
