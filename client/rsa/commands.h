#pragma once

#include "client/rsa/invocation.h"
#include "common/crypto/provider.h"

namespace sotto::rsa {

/// Does what `call` asks. Error::detail holds the line to print.
Result<> runCommand(const Invocation& call, const crypto::Provider& provider, const QString& version);

} // namespace sotto::rsa
