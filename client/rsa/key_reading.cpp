#include "client/rsa/key_reading.h"

#include "client/rsa/failures.h"
#include "client/rsa/input.h"

#include <QStringDecoder>

namespace sotto::rsa {
namespace {

/// Room for a key beside a long chain of certificates.
constexpr qsizetype LargestKeyFile = qsizetype{64} * 1024;

/// The file as OpenSSL wants it: ASCII, and without the indentation that mail and editors add.
SecretBytes tidyPem(ByteView contents) {
    QString text =
        QStringDecoder(QStringDecoder::encodingForData(contents).value_or(QStringDecoder::Utf8))(contents);
    SecretBytes pem;
    for (const QStringView line : QStringView(text).tokenize(text.contains(u'\n') ? u'\n' : u'\r')) {
        for (const QChar character : line.trimmed()) {
            const char ascii = character.isSpace() ? ' ' : character.toLatin1();
            pem.append({&ascii, 1});
        }
        pem.append("\n");
    }
    wipe(text.data(), text.size() * sizeof(QChar));
    return pem;
}

} // namespace

Result<crypto::RsaKeyFile> readKey(const QString& path, KeyHalf needed, const Passphrases& passphrases) {
    const auto file = openForReading(path);
    if (!file)
        return file.error();
    SecretBytes contents(LargestKeyFile + 1);
    const qint64 size = (*file)->read(reinterpret_cast<char*>(contents.writable().data()), contents.size());
    if (size < 0)
        return failure::unreadable(path, (*file)->errorString());
    if (size > LargestKeyFile)
        return failure::keyFileTooLarge(path);
    const SecretBytes pem = tidyPem(contents.view().first(size));

    auto outcome = crypto::RsaKeyFile::read(pem.view(), [&] { return passphrases.toOpen(path); });
    if (const auto* fault = std::get_if<crypto::KeyFileFault>(&outcome))
        return failure::refusedKey(path, *fault, pem.view());
    auto& key = std::get<crypto::RsaKeyFile>(outcome);
    if (needed == KeyHalf::Private && !key.isPrivate())
        return failure::notPrivate(path);
    return std::move(key);
}

} // namespace sotto::rsa
