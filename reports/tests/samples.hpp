#pragma once

#include <string>

#include "poolcheck/suites/result.hpp"

namespace poolcheck {

/// Markup, shell syntax, control characters and bytes that are not UTF-8.
inline const std::string kHostile =
    "<b id=\"x\">]]>&amp;{}{{id}}'$(exit 9)\\\x1b[2J\r\x7f\xc2\x9b\xff\xef\xbf\xbf\xc3\xa9";

/// kHostile as a person should see it.
inline const std::string kHostileShown =
    R"(<b id="x">]]>&amp;{}{{id}}'$(exit 9)\\x1b[2J\x0d\x7f\xc2\x9b\xff\xef\xbf\xbf)"
    "\xc3\xa9";

/// A wrong value of `optimized` in two versions of AveragePool, a wrong index of libtorch that is
/// partly accepted, and a crash of libtorch that is accepted.
Result failing_result();

/// failing_result() with all that a result can hold: coverage, baseline entries and evidence.
Result shard_result();

/// Only the accepted crash.
Result passing_result();

/// failing_result() with kHostile in every string that a user or a target can choose.
Result hostile_result();

/// Whether `text` is UTF-8 with no control character but line feeds, as the C library sees it.
bool is_clean_text(const std::string& text);

}  // namespace poolcheck
