#include "client/rsa/passphrase.h"

#include "client/rsa/failures.h"
#include "client/rsa/terminal.h"

#include <QFile>
#include <QTextStream>

#include <unistd.h>

namespace sotto::rsa {
namespace {

SecretBytes askOnTerminal(const QString& prompt) {
    char* typed = ::getpass(printable(prompt).toUtf8().constData());
    if (typed == nullptr)
        return {};
    SecretBytes passphrase{ByteView(typed)};
    wipe(typed, passphrase.size());
    return passphrase;
}

} // namespace

Result<Passphrases> Passphrases::from(const QString& file) {
    Passphrases passphrases;
    if (!file.isEmpty()) {
        QFile source(file);
        if (!source.open(QIODevice::ReadOnly))
            return failure::unreadable(file, source.errorString());
        QByteArray line = QTextStream(&source).readLine(crypto::RsaKeyFile::LongestPassphrase + 1).toUtf8();
        if (line.isEmpty())
            return failure::passphraseFileEmpty(file);
        passphrases.m_given.emplace(ByteView(line));
        wipe(line.data(), line.size());
    } else if (const char* variable = std::getenv("SOTTO_PASSPHRASE")) {
        passphrases.m_given.emplace(ByteView(variable));
    }
    return passphrases;
}

std::optional<SecretBytes> Passphrases::toOpen(const QString& keyName) const {
    if (m_given)
        return m_given->clone();
    // Without a terminal getpass() would read standard input, which may be the file to work on.
    if (!QFile(u"/dev/tty"_s).open(QIODevice::ReadOnly))
        return std::nullopt;
    return askOnTerminal(u"Passphrase for %1: "_s.arg(keyName));
}

Result<SecretBytes> Passphrases::toProtect() const {
    SecretBytes chosen;
    if (m_given) {
        chosen = m_given->clone();
    } else if (::isatty(STDIN_FILENO) != 0) {
        chosen = askOnTerminal(u"Choose a passphrase (Enter for none): "_s);
        if (chosen.size() > 0 && askOnTerminal(u"Type it again: "_s).view() != chosen.view())
            return failure::passphrasesDiffer();
    }
    if (chosen.size() > crypto::RsaKeyFile::LongestPassphrase)
        return failure::passphraseTooLong();
    return chosen;
}

} // namespace sotto::rsa
