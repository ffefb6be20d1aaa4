// For commands that a test cannot go on without.
#pragma once

#include <boost/test/unit_test.hpp>

#include "support/support.h"

namespace tsebe::test {

/// Runs shell commands in a folder. The first that fails ends the test, which shows all that they wrote.
inline Outcome must_run(const std::string& commands, const Path& folder) {
  Outcome outcome = run("set -e\n" + commands, folder);
  BOOST_TEST_REQUIRE(outcome.status == 0, commands << '\n' << outcome.out << outcome.err);
  return outcome;
}

}  // namespace tsebe::test
