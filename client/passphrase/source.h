#pragma once

#include "common/base/result.h"
#include "common/base/secret.h"

namespace sotto::passphrase {

inline constexpr const char* Variable = "SOTTO_PASSPHRASE";

/// A passphrase as it was given, which is valid UTF-8.
class Phrase {
public:
    /// `origin` names where the bytes came from, at the start of a sentence.
    static Result<Phrase> from(ByteView bytes, const QString& origin);

    QString text() const { return QString::fromUtf8(m_bytes.view()); }
    /// What Sotto derives keys from.
    SecretBytes normalised() const { return SecretBytes::fromPassphrase(text()); }
    /// What `openssl` derives keys from.
    const SecretBytes& asGiven() const { return m_bytes; }

private:
    SecretBytes m_bytes;
};

/// Where a program's passphrase comes from: the first line of a file, else a variable of the environment,
/// else the terminal. An error's detail is a whole sentence.
class Source {
public:
    /// `file` is empty if none was named. It is read at once, since it may be a pipe.
    static Result<Source> open(const QString& file, const char* variable = Variable);

    /// From the file or the variable.
    const std::optional<Phrase>& given() const { return m_given; }
    /// Whether there is one, or a terminal to ask on. Call the next two only then.
    bool isAvailable() const;

    Result<Phrase> toUnlock(const QString& prompt) const;
    /// One that meets the rules. The terminal asks for it twice.
    Result<Phrase> toChoose() const;

private:
    std::optional<Phrase> m_given;
};

} // namespace sotto::passphrase
