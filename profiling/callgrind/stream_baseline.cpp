#include "profiling/callgrind/stream_baseline.h"

#include <QDataStream>
#include <QIODevice>

namespace sotto::bench {

QByteArray encryptAndTagByStream(const crypto::Provider& provider, crypto::Gcm& gcm, ByteView plaintext,
                                 ByteView associated) {
    const auto nonce = provider.randomId<crypto::Nonce>();
    std::vector<std::uint8_t> sealed(plaintext.size() + crypto::TagSize);
    gcm.seal(nonce, associated, plaintext, sealed);

    QByteArray result;
    QDataStream stream(&result, QIODevice::WriteOnly);
    stream << static_cast<quint32>(plaintext.size());
    for (const quint8 byte : nonce.bytes)
        stream << byte;
    for (const quint8 byte : sealed)
        stream << byte;
    return result;
}

} // namespace sotto::bench
