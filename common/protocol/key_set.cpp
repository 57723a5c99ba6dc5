#include "common/protocol/key_set.h"

namespace sotto::protocol {
namespace {

constexpr qsizetype MaxKeysInSet = 32;

} // namespace

KeySet& KeySet::set(KeyType type, ByteView key) {
    m_keys[type] = key.toByteArray();
    return *this;
}

QByteArray KeySet::get(KeyType type) const {
    const auto found = m_keys.find(type);
    return found == m_keys.end() ? QByteArray() : found->second;
}

void KeySet::writeTo(Writer& writer) const {
    writer.count(m_keys.size());
    for (const auto& [type, key] : m_keys)
        writer.u8(static_cast<std::uint8_t>(type)).bytes(key);
}

KeySet KeySet::readFrom(Reader& reader) {
    KeySet keys;
    for (qsizetype left = reader.count(MaxKeysInSet); left > 0; --left) {
        const auto type = static_cast<KeyType>(reader.u8());
        keys.set(type, reader.bytes());
    }
    return keys;
}

} // namespace sotto::protocol
