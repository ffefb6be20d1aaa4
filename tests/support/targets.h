// Runs a check on every instruction set that Highway can choose on this machine.
#pragma once

#include <hwy/targets.h>

#include <boost/test/unit_test.hpp>

namespace tsebe::test {

void on_every_target(const auto& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) BOOST_TEST_CONTEXT(hwy::TargetName(target)) {
      hwy::SetSupportedTargetsForTest(target);
      check();
    }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace tsebe::test
