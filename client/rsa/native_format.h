#pragma once

#include "client/rsa/job.h"

/// sotto-rsa's own format, as docs/users/sotto-rsa.md defines it.
namespace sotto::rsa::native {

/// What every version starts with.
inline constexpr ByteView Magic = "SOTTORSA";

enum class Signature : std::uint8_t { None, Unchecked, Verified };

/// `signer` is a private key, or null.
Result<> encrypt(const Job& job, const crypto::RsaKeyFile* signer);

/// With a `signer`, the output gets nothing before that key's signature has been verified.
Result<Signature> decrypt(const Job& job, const crypto::RsaKeyFile* signer);

} // namespace sotto::rsa::native
