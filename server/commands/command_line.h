#pragma once

#include <QStringList>

namespace sotto::server {

/// All of `sotto-server COMMAND [OPTIONS]`. Gives the exit code.
int runCommandLine(const QStringList& arguments);

} // namespace sotto::server
