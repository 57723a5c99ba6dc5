#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"

#include <QStringList>

namespace sotto::rsa {

enum class Command : std::uint8_t { Help, Version, Encrypt, Decrypt, Keygen, Public };

/// A command line that makes sense. A path that was not given is empty, and `-` is a standard stream.
struct Invocation {
    Command command = Command::Help;
    QString key;
    QString input;
    QString output;
    /// The key of --sign or --verify.
    QString signer;
    QString passphraseFile;
    bool legacy = false;
    bool noPassphrase = false;
    int threads = 1;
    int bits = 0;
};

/// `words` start with the program's name. Error::detail holds the line for a wrong usage.
Result<Invocation> parseCommandLine(const QStringList& words);

QByteArray helpText();

} // namespace sotto::rsa
