#pragma once

#include "common/base/secret.h"

namespace sotto::cli {

enum class PassphraseUse : std::uint8_t { Unlock, Choose };

/// From `file` if one is named, else from SOTTO_PASSPHRASE, else from a prompt, twice for a new one.
/// Nothing, after saying why, if there is none to be had.
std::optional<SecretBytes> readPassphrase(const QString& file, PassphraseUse use);

} // namespace sotto::cli
