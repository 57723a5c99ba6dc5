#include "client/rsa/failures.h"

namespace sotto::rsa::failure {
namespace {

using crypto::RsaKeyFile;

struct ForeignFormat {
    const char* mark;
    const char* diagnosis;
};

constexpr std::array ForeignFormats{
    ForeignFormat{"BEGIN OPENSSH PRIVATE KEY",
                  "is an OpenSSH key. If it is RSA, convert a copy with: ssh-keygen -p -m PEM -f COPY"},
    ForeignFormat{"ssh-", "is an SSH key. If it is RSA, convert it with: ssh-keygen -e -m PKCS8 -f FILE"},
    ForeignFormat{"BEGIN PGP",
                  "is an OpenPGP file. Give an RSA key in PEM form, such as sotto-rsa keygen makes."},
    ForeignFormat{"BEGIN CERTIFICATE-",
                  "is a certificate. Take its key out with: openssl x509 -pubkey -noout -in FILE"},
    ForeignFormat{" KEY-----", "holds a key that is damaged or cut off. Copy the whole file again."},
};

QString whyNoKey(ByteView contents) {
    for (const auto& [mark, diagnosis] : ForeignFormats) {
        if (contents.contains(mark))
            return QString::fromLatin1(diagnosis);
    }
    return u"holds no key in PEM form. Check the path."_s;
}

Error keyError(const QString& name, const QString& diagnosis) {
    return {ErrorCode::BadKey, u"The key file %1 %2"_s.arg(name, diagnosis)};
}

} // namespace

Error unreadable(const QString& name, const QString& reason) {
    return {ErrorCode::FileUnreadable,
            u"Cannot read %1 (%2). Check the path and its permissions."_s.arg(name, reason)};
}

Error unwritable(const QString& name, const QString& reason) {
    return {
        ErrorCode::FileUnwritable,
        u"Cannot write %1 (%2). Check the folder, its permissions and the free space."_s.arg(name, reason)};
}

Error changedWhileRead(const QString& name) {
    return {ErrorCode::FileChanged,
            u"The size of %1 changed while it was read. Try again when nothing writes to it."_s.arg(name)};
}

Error wouldOverwrite(const QString& name, const QString& role) {
    return {ErrorCode::FileUnwritable,
            u"Writing to %1 would destroy %2. Give -o another name."_s.arg(name, role)};
}

Error refusedKey(const QString& name, const crypto::KeyFileFault& fault, ByteView contents) {
    using enum crypto::KeyFileFault::Cause;
    switch (fault.cause) {
    case NoKey: break;
    case NoPassphrase:
        return keyError(
            name,
            u"needs a passphrase, and there is no terminal to ask on. Set SOTTO_PASSPHRASE or use --passphrase-file."_s);
    case WrongPassphrase:
        return keyError(name,
                        u"does not open: the passphrase is wrong, or the file is damaged. Try again."_s);
    case OtherKind:
        return keyError(name,
                        u"holds a key of the kind %1, not RSA. Make an RSA key with sotto-rsa keygen."_s.arg(
                            fault.detail));
    case WrongSize:
        return keyError(
            name, u"holds a key of %1 bits, which is too %2. Use one of %3 to %4 bits."_s
                      .arg(fault.detail, fault.detail.toInt() < RsaKeyFile::MinBits ? u"small"_s : u"large"_s)
                      .arg(RsaKeyFile::MinBits)
                      .arg(RsaKeyFile::MaxBits));
    case Unsound:
        return keyError(name, u"is damaged: its numbers do not make a usable RSA key. Copy it again."_s);
    }
    return keyError(name, whyNoKey(contents));
}

Error keyFileTooLarge(const QString& name) {
    return keyError(name, u"is too large to be a key. Check the path."_s);
}

Error notPrivate(const QString& name) {
    return keyError(name, u"holds only a public key, which cannot decrypt or sign. Give the private key."_s);
}

Error keyExists(const QString& name) {
    return {ErrorCode::FileUnwritable,
            u"The file %1 exists, and keygen replaces nothing. Give -o another name."_s.arg(name)};
}

Error keyFileNotText(const QString& name) {
    return keyError(
        name,
        u"is not UTF-8 text. Save it as UTF-8, or convert a DER key with: openssl pkey -inform DER -in FILE"_s);
}

Error noNewPassphrase() {
    return {
        ErrorCode::EmptyPassphrase,
        u"There is no terminal to ask for the new key's passphrase. Set SOTTO_PASSPHRASE, or use --passphrase-file or --no-passphrase."_s};
}

Error passphraseTooLong() {
    return {ErrorCode::TooLarge,
            u"The passphrase has over %1 bytes. Choose a shorter one."_s.arg(RsaKeyFile::LongestPassphrase)};
}

Error notOpened(const QString& name) {
    return {
        ErrorCode::DecryptionFailed,
        u"Cannot decrypt %1: it was encrypted to another key, or its start is damaged. Check the key."_s.arg(
            name)};
}

Error notRecognised(const QString& name) {
    return {
        ErrorCode::DecryptionFailed,
        u"Cannot decrypt %1: it is not from rsautl, was encrypted to another key, or is damaged. Check the file and the key."_s
            .arg(name)};
}

Error damaged(const QString& name) {
    return {ErrorCode::FileDamaged,
            u"Cannot decrypt %1: it is damaged or cut off. Get a new copy."_s.arg(name)};
}

Error notNative(const QString& name) {
    return {
        ErrorCode::DecryptionFailed,
        u"Cannot decrypt %1: it is not in sotto-rsa's format. For rsautl's, which anyone can alter unnoticed, add --legacy."_s
            .arg(name)};
}

Error empty(const QString& name) {
    return {ErrorCode::FileDamaged, u"Cannot decrypt %1: it is empty. Get a new copy."_s.arg(name)};
}

Error newerFormat(const QString& name) {
    return {ErrorCode::NewerFormat,
            u"Cannot decrypt %1: its format is newer than this program, or it is damaged. Update sotto-rsa."_s
                .arg(name)};
}

Error otherKeySize(const QString& name, int fileBits, int keyBits) {
    return {
        ErrorCode::DecryptionFailed,
        u"Cannot decrypt %1: it was encrypted to another key, of %2 bits, and this one has %3. Check the key."_s
            .arg(name, QString::number(fileBits), QString::number(keyBits))};
}

Error notSigned(const QString& name) {
    return {ErrorCode::BadSignature,
            u"There is no signature in %1. Ask the sender to use --sign, or leave out --verify."_s.arg(name)};
}

Error otherSigner(const QString& name) {
    return {
        ErrorCode::BadSignature,
        u"The signature in %1 is not by the key given to --verify. Check that key, and who sent the file."_s
            .arg(name)};
}

Error badSignature(const QString& name) {
    return {
        ErrorCode::BadSignature,
        u"The signature in %1 does not hold: the file is forged, damaged or cut off. Get a new copy from the sender."_s
            .arg(name)};
}

} // namespace sotto::rsa::failure
