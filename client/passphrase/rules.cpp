#include "client/passphrase/rules.h"

#include "common/base/secret.h"

#include <QCoreApplication>

#include <zxcvbn.h>

#include <algorithm>

namespace sotto::passphrase {
namespace {

/// 10^8 and 10^12 guesses, each of which costs a run of Argon2 or PBKDF2.
constexpr double FairBits = 26.6;
constexpr double StrongBits = 39.9;

qsizetype lengthOf(const QString& passphrase) {
    return passphrase.normalized(QString::NormalizationForm_C).toUcs4().size();
}

double estimatedBits(const QString& passphrase) {
    SecretBytes terminated = SecretBytes::fromPassphrase(passphrase.left(Longest));
    terminated.append({"", 1});
    return ZxcvbnMatch(terminated.view().data(), nullptr, nullptr);
}

} // namespace

Strength strengthOf(const QString& passphrase) {
    const double bits = lengthOf(passphrase) < Shortest ? 0 : estimatedBits(passphrase);
    if (bits < FairBits)
        return Strength::Weak;
    return bits < StrongBits ? Strength::Fair : Strength::Strong;
}

QString objectionTo(const QString& passphrase) {
    if (passphrase.isEmpty())
        return QCoreApplication::translate("Passphrase",
                                           "Choose a passphrase. A few unrelated words make a good one.");
    if (QString unseen = unseenPartOf(passphrase); !unseen.isEmpty())
        return unseen;
    if (lengthOf(passphrase) > Longest)
        return QCoreApplication::translate("Passphrase",
                                           "The passphrase has over %1 characters. Choose a shorter one.")
            .arg(Longest);
    if (lengthOf(passphrase) < Shortest)
        return QCoreApplication::translate(
                   "Passphrase",
                   "The passphrase is too short: it needs %1 characters. Use a few unrelated words.")
            .arg(Shortest);
    if (strengthOf(passphrase) == Strength::Weak)
        return QCoreApplication::translate(
            "Passphrase", "The passphrase is too common, and easy to guess. Use a few unrelated words.");
    return {};
}

QString unseenPartOf(const QString& passphrase) {
    const auto isHidden = [](QChar character) {
        return character.category() == QChar::Other_Control || character == QChar::ByteOrderMark ||
               character == u'\u200b';
    };
    if (passphrase.trimmed().size() != passphrase.size())
        return QCoreApplication::translate("Passphrase",
                                           "The passphrase starts or ends with a space. Take that out.");
    if (std::ranges::any_of(passphrase, isHidden))
        return QCoreApplication::translate(
            "Passphrase",
            "The passphrase holds a character that cannot be seen. Type it anew, and save it as UTF-8.");
    return {};
}

} // namespace sotto::passphrase
