#include "common/base/secret.h"

#include <algorithm>

namespace sotto {

SecretBytes& SecretBytes::operator=(SecretBytes&& other) noexcept {
    if (this != &other) {
        truncate(0);
        m_bytes = std::move(other.m_bytes);
    }
    return *this;
}

SecretBytes SecretBytes::fromPassphrase(const QString& passphrase) {
    QByteArray utf8 = passphrase.normalized(QString::NormalizationForm_C).toUtf8();
    SecretBytes secret{ByteView(utf8)};
    wipe(utf8.data(), utf8.size());
    return secret;
}

void SecretBytes::reserve(qsizetype capacity) {
    if (static_cast<std::size_t>(capacity) <= m_bytes.capacity())
        return;
    std::vector<std::uint8_t> larger;
    larger.reserve(std::max<std::size_t>(capacity, 2 * m_bytes.capacity()));
    larger.assign(m_bytes.begin(), m_bytes.end());
    truncate(0);
    m_bytes = std::move(larger);
}

void SecretBytes::append(ByteView bytes) {
    reserve(size() + bytes.size());
    m_bytes.insert(m_bytes.end(), unsignedData(bytes), unsignedData(bytes) + bytes.size());
}

void SecretBytes::truncate(qsizetype length) {
    if (length >= size())
        return;
    wipe(m_bytes.data() + length, size() - length);
    m_bytes.resize(length);
}

} // namespace sotto
