#include "common/protocol/key_change.h"

#include "common/protocol/signed_record.h"

namespace sotto::protocol {

QByteArray KeyChange::statement(ByteView before) const {
    return Writer()
        .bytes("Sotto key change")
        .bytes(before)
        .bytes(identityKey)
        .raw(recoveryKey)
        .raw(sealedIdentity)
        .take();
}

QByteArray KeyChange::encode() const {
    Writer writer;
    writer.bytes(identityKey).raw(recoveryKey).raw(sealedIdentity).raw(consent).raw(endorsement);
    return writer.bytes(release).bytes(handover).take();
}

KeyChange KeyChange::readFrom(Reader& reader) {
    return {reader.bytes().toByteArray(),
            reader.fixed<RecoveryKey>(),
            reader.fixed<crypto::Digest>(),
            reader.fixed<crypto::ed25519::Signature>(),
            reader.fixed<crypto::ed25519::Signature>(),
            reader.bytes().toByteArray(),
            reader.bytes().toByteArray()};
}

bool areSigned(const crypto::Provider& crypto, const QByteArray& firstKey,
               const std::vector<KeyChange>& changes) {
    QByteArray identity = firstKey;
    const KeyChange* last = nullptr;
    for (const KeyChange& change : changes) {
        const QByteArray statement = change.statement(last != nullptr ? last->encode() : firstKey);
        if (!crypto::ed25519::verify(change.recoveryKey, statement, change.consent))
            return false;
        if (change.isEndorsed() &&
            (last == nullptr || !crypto::ed25519::verify(last->recoveryKey, statement, change.endorsement)))
            return false;
        last = &change;
        if (change.identityKey.isEmpty())
            continue;
        if (!change.isEndorsed() ||
            !SignedRecord{statement, change.handover}.verify(crypto, identity, KeyHandoverLabel))
            return false;
        identity = change.identityKey;
    }
    return true;
}

} // namespace sotto::protocol
