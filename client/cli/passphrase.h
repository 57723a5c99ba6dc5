#pragma once

#include "common/base/secret.h"

namespace sotto::cli {

enum class PassphraseUse : std::uint8_t { Unlock, Choose, Replace };

/// From `file` if one is named, else from SOTTO_PASSPHRASE (SOTTO_NEW_PASSPHRASE to replace one), else from a
/// prompt, twice for a new one. Nothing, after saying why, if there is none to be had.
std::optional<SecretBytes> readPassphrase(const QString& file, PassphraseUse use);

/// Whether readPassphrase() can unlock without a prompt.
bool isPassphraseGiven(const QString& file);

} // namespace sotto::cli
