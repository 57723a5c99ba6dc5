#include "client/core/api/persona.h"

#include "client/core/chat/persona_exchange.h"
#include "client/e2ee/labels.h"
#include "client/e2ee/limits.h"
#include "client/pictures/metadata.h"

namespace sotto::core {
namespace {

static_assert(Persona::MaxDisplayNameLength == e2ee::MaxLabelLength &&
              Persona::MaxAvatarSize == e2ee::MaxAvatarSize);

Result<> changeCard(const Context& context, PersonaExchange& personas,
                    const std::function<void(e2ee::CardBody&)>& edit) {
    return context.profile.write([&](store::Transaction<store::PeerStore> tx) -> Result<> {
        e2ee::CardBody card = personas.own(tx);
        edit(card);
        card.revision = context.nextRevision(card.revision);
        personas.take(tx, context.self(tx), card);

        // The members of a group get it with the user's next message there.
        std::vector<store::Peer> readers = tx.peers().all();
        std::erase_if(readers, [](const store::Peer& peer) {
            const bool isContact = peer.standing == store::Standing::Pinned && !peer.blocked && !peer.gone &&
                                   peer.relation == store::Relation::Accepted;
            return !isContact && peer.standing != store::Standing::Self;
        });
        personas.offer(tx, readers);
        return {};
    });
}

} // namespace

Persona::Persona(const Context& context, PersonaExchange& personas, Outbox& outbox)
    : m_context(context), m_personas(personas), m_outbox(outbox) {}

Result<QString> Persona::displayName() {
    return m_context.profile.read(
        [this](Tx tx) -> Result<QString> { return m_context.self(tx).displayName; });
}

Result<> Persona::setDisplayName(const QString& name) {
    if (!e2ee::isLabel(name.trimmed()))
        return ErrorCode::BadDisplayName;
    return changeCard(m_context, m_personas,
                      [&](e2ee::CardBody& card) { card.displayName = name.trimmed(); });
}

Result<QByteArray> Persona::asAvatar(const QByteArray& image) {
    const bool isImage = image.startsWith("\x89PNG") || image.startsWith("\xff\xd8\xff");
    QByteArray clean = isImage ? pictures::withoutMetadata(image).value_or(QByteArray()) : QByteArray();
    if (std::max(image.size(), clean.size()) > MaxAvatarSize || clean.isEmpty() != image.isEmpty())
        return ErrorCode::BadAvatar;
    return clean;
}

Result<> Persona::setAvatar(const QByteArray& image) {
    const auto clean = asAvatar(image);
    return clean ? changeCard(m_context, m_personas, [&](e2ee::CardBody& card) { card.avatar = *clean; })
                 : clean.error();
}

Result<QByteArray> Persona::avatar(const QString& name) {
    return m_context.profile.read([&](Tx tx) -> Result<QByteArray> {
        const auto peer = peerNamed(tx, m_context, name);
        if (peer.is(ErrorCode::IsYourself))
            return m_personas.own(tx).avatar;
        const bool isContact = peer && peer->relation == store::Relation::Accepted && !peer->blocked;
        return isContact ? tx.peers().avatar(peer->id) : QByteArray();
    });
}

Result<Privacy> Persona::privacy() {
    return m_context.profile.read([this](Tx tx) -> Result<Privacy> {
        const e2ee::PrivacyBody settings = m_personas.privacy(tx);
        return Privacy{settings.deliveryReceipts, settings.readReceipts, settings.typing};
    });
}

Result<> Persona::setPrivacy(const Privacy& privacy) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        const e2ee::PrivacyBody settings{m_context.nextRevision(m_personas.privacy(tx).revision),
                                         privacy.deliveryReceipts, privacy.readReceipts, privacy.typing};
        m_personas.take(tx, settings);
        m_outbox.send(tx, m_context.self(tx), settings);
        return {};
    });
}

} // namespace sotto::core
