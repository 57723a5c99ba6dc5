#pragma once

#include "client/core/api/types.h"
#include "client/store/transaction.h"

namespace sotto::core {

class PersonaExchange;
class Outbox;
struct Context;

/// How the user appears to others. It works offline, and stays in step on all of the user's devices.
class Persona {
public:
    using Tx = store::Transaction<store::PeerStore>;

    static constexpr qsizetype MaxDisplayNameLength = 64;
    static constexpr qsizetype MaxAvatarSize = qsizetype{64} * 1024;

    Persona(const Context& context, PersonaExchange& personas, Outbox& outbox);

    Result<QString> displayName();
    /// One line. Empty removes it.
    Result<> setDisplayName(const QString& name);
    /// A PNG or JPEG file's bytes. Empty removes it.
    Result<> setAvatar(const QByteArray& image);
    /// The user's own or an accepted contact's, else empty. Decode it under a cap on its pixels.
    Result<QByteArray> avatar(const QString& name);
    /// Without its metadata. Fails with BadAvatar.
    static Result<QByteArray> asAvatar(const QByteArray& image);

    Result<Privacy> privacy();
    Result<> setPrivacy(const Privacy& privacy);

private:
    const Context& m_context;
    PersonaExchange& m_personas;
    Outbox& m_outbox;
};

} // namespace sotto::core
