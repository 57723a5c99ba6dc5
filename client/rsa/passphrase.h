#pragma once

#include "common/base/result.h"
#include "common/base/secret.h"

namespace sotto::rsa {

/// Where passphrases come from: a file, else SOTTO_PASSPHRASE, else the terminal. Unlike a profile's, they
/// are not normalised, because `openssl` takes the bytes as they are.
class Passphrases {
public:
    /// `file` is empty if none was named.
    static Result<Passphrases> from(const QString& file);

    /// Nothing if there is nobody to ask.
    std::optional<SecretBytes> toOpen(const QString& keyName) const;
    /// Empty if the new key is to have none, or nobody is there to choose one.
    Result<SecretBytes> toProtect() const;

private:
    std::optional<SecretBytes> m_given;
};

} // namespace sotto::rsa
