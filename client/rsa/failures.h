#pragma once

#include "common/crypto/rsa_key_file.h"

/// Every way in which a command fails. Error::detail holds the whole line: the cause, then what to do.
namespace sotto::rsa::failure {

Error unreadable(const QString& name, const QString& reason);
Error unwritable(const QString& name, const QString& reason);
Error changedWhileRead(const QString& name);
Error wouldOverwrite(const QString& name, const QString& role);

/// `contents` only serve to name a format that is not PEM.
Error refusedKey(const QString& name, const crypto::KeyFileFault& fault, ByteView contents);
Error keyFileTooLarge(const QString& name);
Error notPrivate(const QString& name);
Error keyExists(const QString& name);
Error keyFileNotText(const QString& name);
Error noNewPassphrase();
Error passphraseTooLong();

// These three answer a block that does not open. None may depend on why it did not: that would let
// someone who can submit files decrypt a block by trial.
Error notOpened(const QString& name);
Error notRecognised(const QString& name);
Error damaged(const QString& name);

Error notNative(const QString& name);
Error empty(const QString& name);
Error newerFormat(const QString& name);
Error otherKeySize(const QString& name, int fileBits, int keyBits);
Error notSigned(const QString& name);
Error otherSigner(const QString& name);
Error badSignature(const QString& name);

} // namespace sotto::rsa::failure
