#include "client/rsa/key_reading.h"

#include "client/passphrase/rules.h"
#include "client/rsa/failures.h"
#include "client/rsa/input.h"
#include "client/rsa/terminal.h"
#include "common/base/text.h"

namespace sotto::rsa {
namespace {

/// Room for a key beside a long chain of certificates.
constexpr qsizetype LargestKeyFile = qsizetype{64} * 1024;

/// The file as OpenSSL wants it: ASCII, and without the indentation that mail and editors add. A line that
/// is not text is no part of a key.
SecretBytes tidyPem(ByteView contents) {
    const QLatin1StringView bytes(withoutByteOrderMark(contents));
    SecretBytes pem;
    for (const QLatin1StringView line : bytes.tokenize(QChar(contents.contains('\n') ? u'\n' : u'\r'))) {
        QString text = decodeText({line.data(), line.size()}).value_or(QString());
        for (const QChar character : QStringView(text).trimmed()) {
            const char ascii = character.isSpace() ? ' ' : character.toLatin1();
            pem.append({&ascii, 1});
        }
        pem.append("\n");
        wipe(text.data(), text.size() * sizeof(QChar));
    }
    return pem;
}

Result<crypto::RsaKeyFile> openKey(const QString& path, ByteView contents,
                                   const passphrase::Source& passphrases) {
    using crypto::RsaKeyFile;
    const SecretBytes pem = tidyPem(contents);
    std::optional<Result<passphrase::Phrase>> phrase;
    auto outcome = RsaKeyFile::read(pem.view(), [&]() -> std::optional<SecretBytes> {
        if (passphrases.isAvailable())
            phrase = passphrases.toUnlock(printable(u"Passphrase for %1: "_s.arg(path)));
        return phrase && *phrase ? std::optional((*phrase)->normalised()) : std::nullopt;
    });
    if (phrase && !*phrase)
        return phrase->error();
    if (phrase && !std::holds_alternative<RsaKeyFile>(outcome) &&
        (*phrase)->asGiven().view() != (*phrase)->normalised().view())
        outcome = RsaKeyFile::read(pem.view(), [&] { return (*phrase)->asGiven().clone(); });

    const auto* fault = std::get_if<crypto::KeyFileFault>(&outcome);
    if (fault == nullptr)
        return std::get<RsaKeyFile>(std::move(outcome));
    if (fault->cause == crypto::KeyFileFault::Cause::NoKey && !decodeText(contents))
        return failure::keyFileNotText(path);
    Error refusal = failure::refusedKey(path, *fault, pem.view());
    if (phrase && fault->cause == crypto::KeyFileFault::Cause::WrongPassphrase)
        refusal.detail = (refusal.detail + u' ' + passphrase::unseenPartOf((*phrase)->text())).trimmed();
    return refusal;
}

} // namespace

Result<crypto::RsaKeyFile> readKey(const QString& path, KeyHalf needed,
                                   const passphrase::Source& passphrases) {
    const auto file = openForReading(path);
    if (!file)
        return file.error();
    SecretBytes contents(LargestKeyFile + 1);
    const qint64 size = (*file)->read(reinterpret_cast<char*>(contents.writable().data()), contents.size());
    if (size < 0)
        return failure::unreadable(path, (*file)->errorString());
    if (size > LargestKeyFile)
        return failure::keyFileTooLarge(path);
    auto key = openKey(path, contents.view().first(size), passphrases);
    if (key && needed == KeyHalf::Private && !key->isPrivate())
        return failure::notPrivate(path);
    return key;
}

} // namespace sotto::rsa
