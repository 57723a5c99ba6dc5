#pragma once

#include "client/core/types.h"

namespace sotto::core {

class Cards;
class Outbox;
struct Context;

/// How the user appears to others. It works offline, and stays in step on all of the user's devices.
class Persona {
public:
    static constexpr qsizetype MaxDisplayNameLength = 64;
    static constexpr qsizetype MaxAvatarSize = qsizetype{64} * 1024;

    Persona(const Context& context, Cards& cards, Outbox& outbox);

    Result<QString> displayName();
    /// One line. Empty removes it.
    Result<> setDisplayName(const QString& name);
    /// A PNG or JPEG file's bytes. Empty removes it.
    Result<> setAvatar(const QByteArray& image);
    /// The user's own or an accepted contact's, else empty. Decode it under a cap on its pixels.
    Result<QByteArray> avatar(const QString& name);

    Result<Privacy> privacy();
    Result<> setPrivacy(const Privacy& privacy);

private:
    const Context& m_context;
    Cards& m_cards;
    Outbox& m_outbox;
};

} // namespace sotto::core
