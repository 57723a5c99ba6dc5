#include "client/store/passphrase_slot.h"

#include "client/store/tables/flipped_bit.h"

namespace sotto::store {
namespace {

using Salt = FixedBytes<16, struct SaltRole>;

Result<crypto::GcmUtils> passphraseCipher(const crypto::Provider& crypto, const SecretBytes& passphrase,
                                          const Salt& salt, const crypto::Argon2Cost& cost) {
    Secret<32, Salt> wrappingKey;
    if (const auto derived = crypto::argon2id(passphrase.view(), salt, cost, wrappingKey.writable());
        !derived)
        return derived.is(ErrorCode::Malformed) ? Error{ErrorCode::Damaged, {}} : derived.error();
    crypto::GcmUtils gcm(crypto, crypto::Workload::Bulk);
    gcm.setKey(wrappingKey.span());
    return gcm;
}

QByteArray slotHeader(const crypto::Argon2Cost& cost, const Salt& salt) {
    return Writer().u32(cost.memoryKib).u32(cost.passes).u32(cost.lanes).raw(salt).take();
}

} // namespace

Result<QByteArray> wrapProfileKey(const crypto::Provider& crypto, const ProfileKey& key,
                                  const SecretBytes& passphrase, const crypto::Argon2Cost& cost) {
    const auto salt = crypto.randomId<Salt>();
    auto gcm = passphraseCipher(crypto, passphrase, salt, cost);
    if (!gcm)
        return gcm.error();
    const QByteArray header = slotHeader(cost, salt);
    return QByteArray(header + gcm->encryptAndTag(key.view(), header));
}

Result<ProfileKey> unwrapProfileKey(const crypto::Provider& crypto, ByteView slot,
                                    const SecretBytes& passphrase) {
    Reader reader(slot);
    const crypto::Argon2Cost cost{reader.u32(), reader.u32(), reader.u32()};
    const auto salt = reader.fixed<Salt>();
    const ByteView sealed = reader.rest();
    if (sealed.size() != ProfileKey::Size + crypto::GcmUtils::Overhead)
        return ErrorCode::Damaged;

    auto gcm = passphraseCipher(crypto, passphrase, salt, cost);
    if (!gcm)
        return gcm.error();
    const auto key = gcm->decryptAndVerify(sealed, slot.chopped(sealed.size()));
    if (!key)
        return ErrorCode::WrongPassphrase;
    return Reader(key->view()).secret<ProfileKey>();
}

Result<ProfileKey> unwrapAndCorrect(const crypto::Provider& crypto, QByteArray& slot,
                                    const SecretBytes& passphrase) {
    if (slot.size() != WrappedKeySize)
        return ErrorCode::KeySlotDamaged;
    Reader reader(slot);
    reader.raw(sizeof(crypto::Argon2Cost));
    const auto salt = reader.fixed<Salt>();
    const QByteArray header = slotHeader({}, salt);
    auto gcm = passphraseCipher(crypto, passphrase, salt, {});
    if (!gcm)
        return gcm.error();

    std::optional<SecretBytes> key;
    const auto opens = [&](ByteView sealed) {
        return (key = gcm->decryptAndVerify(sealed, header)).has_value();
    };
    const QByteArray stored = reader.rest().toByteArray();
    const auto sealed = opens(stored) ? stored : withoutFlippedBit(stored, opens);
    if (!sealed)
        return ErrorCode::WrongPassphrase;
    slot = header + *sealed;
    return Reader(key->view()).secret<ProfileKey>();
}

} // namespace sotto::store
