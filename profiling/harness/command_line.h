#pragma once

#include "profiling/harness/suite.h"

namespace sotto::bench {

/// All of `sotto-bench SUITE [--json] [OPTIONS]`. Gives the exit code.
int runCommandLine(const QStringList& arguments, const QList<Suite>& suites);

} // namespace sotto::bench
