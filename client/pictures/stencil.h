#pragma once

#include "client/pictures/formats.h"

namespace sotto::pictures {

/// For formats whose parts point at one another: a file of zeros, into which the wanted parts of a picture
/// are copied where they stood.
class Stencil {
public:
    explicit Stencil(ByteView picture)
        : m_picture(picture), m_copy(picture.size(), '\0'), m_allowance(4 * picture.size()) {}

    /// `part` lies inside the picture. No part at all fails the copy.
    void keep(const std::optional<ByteView>& part) {
        if (part)
            put(*part, *part);
        else
            fail();
    }

    /// Writes `content`, which is no longer than `place`, at the start of that part of the picture.
    void put(ByteView place, ByteView content) {
        // A file whose parts overlap again and again would take quadratic time.
        m_allowance -= content.size();
        if (isSound() && !content.isEmpty())
            std::memcpy(m_copy.data() + (place.data() - m_picture.data()), content.data(), content.size());
    }

    void fail() { m_allowance = -1; }
    bool isSound() const { return m_allowance >= 0; }
    std::optional<QByteArray> take() { return isSound() ? std::optional(std::move(m_copy)) : std::nullopt; }

private:
    ByteView m_picture;
    QByteArray m_copy;
    qint64 m_allowance;
};

} // namespace sotto::pictures
