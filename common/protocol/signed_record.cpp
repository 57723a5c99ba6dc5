#include "common/protocol/signed_record.h"

namespace sotto::protocol {
namespace {

QByteArray signedBytes(ByteView label, ByteView body) {
    return Writer().bytes(label).bytes(body).take();
}

} // namespace

QByteArray SignedRecord::sign(const crypto::RsaPrivateKey& key, ByteView label, ByteView body) {
    return Writer().bytes(body).bytes(signatureOf(key, label, body)).take();
}

QByteArray SignedRecord::signatureOf(const crypto::RsaPrivateKey& key, ByteView label, ByteView body) {
    return key.sign(signedBytes(label, body));
}

std::optional<SignedRecord> SignedRecord::split(ByteView encoded, qsizetype maxSize) {
    Reader reader(encoded);
    const SignedRecord record{reader.bytes(), reader.bytes()};
    return reader.finished() && encoded.size() <= maxSize ? std::optional(record) : std::nullopt;
}

Result<> SignedRecord::verify(const crypto::Provider& crypto, ByteView publicKey, ByteView label) const {
    const auto key = loadPublicKey(crypto, publicKey);
    if (!key)
        return key.error();
    return (*key)->verify(signedBytes(label, body), signature) ? Result<>() : ErrorCode::BadSignature;
}

Result<std::unique_ptr<crypto::RsaPublicKey>> loadPublicKey(const crypto::Provider& crypto, ByteView der) {
    auto key = crypto.rsaPublicKey(der);
    if (!key || (*key)->bits() != RsaBits)
        return ErrorCode::BadKey;
    return key;
}

} // namespace sotto::protocol
