#include "client/cli/passphrase.h"

#include "client/cli/terminal.h"

#include <QFile>
#include <QTextStream>

#include <unistd.h>

namespace sotto::cli {
namespace {

constexpr qint64 LongestPassphrase = 4096;
constexpr const char* PassphraseVariable = "SOTTO_PASSPHRASE";

std::optional<SecretBytes> passphraseFromFile(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        printError(
            u"The passphrase file %1 cannot be read (%2). Check its path."_s.arg(path, file.errorString()));
        return std::nullopt;
    }
    return SecretBytes::fromPassphrase(QTextStream(&file).readLine(LongestPassphrase));
}

SecretBytes askOnTerminal(const char* prompt) {
    char* typed = ::getpass(prompt);
    if (typed == nullptr)
        return {};
    SecretBytes passphrase = SecretBytes::fromPassphrase(QString::fromUtf8(typed));
    wipe(typed, std::strlen(typed));
    return passphrase;
}

} // namespace

bool isPassphraseGiven(const QString& file) {
    return !file.isEmpty() || qEnvironmentVariableIsSet(PassphraseVariable);
}

std::optional<SecretBytes> readPassphrase(const QString& file, PassphraseUse use) {
    if (!file.isEmpty())
        return passphraseFromFile(file);
    const char* variable = use == PassphraseUse::Replace ? "SOTTO_NEW_PASSPHRASE" : PassphraseVariable;
    if (qEnvironmentVariableIsSet(variable))
        return SecretBytes::fromPassphrase(qEnvironmentVariable(variable));
    if (!QFile(u"/dev/tty"_s).open(QIODevice::ReadOnly)) {
        printError(
            u"There is no terminal to ask for the passphrase. Set %1 or use --%2passphrase-file."_s.arg(
                QLatin1StringView(variable), use == PassphraseUse::Replace ? "new-"_L1 : ""_L1));
        return std::nullopt;
    }
    if (use == PassphraseUse::Unlock)
        return askOnTerminal("Passphrase: ");

    SecretBytes chosen = askOnTerminal("Choose a passphrase: ");
    if (askOnTerminal("Type it again: ").view() != chosen.view()) {
        printError(u"The two passphrases differ. Try again."_s);
        return std::nullopt;
    }
    return chosen;
}

} // namespace sotto::cli
