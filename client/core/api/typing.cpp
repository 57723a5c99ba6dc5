#include "client/core/api/typing.h"

#include "client/core/chat/composer.h"
#include "client/core/net/session.h"
#include "client/e2ee/transient.h"
#include "common/protocol/relay.h"

namespace sotto::core {
namespace {

constexpr auto TypingInterval = 4s;

} // namespace

Typing::Typing(const Context& context, Session& session, Channels& channels, Composer& composer,
               PersonaExchange& personas)
    : m_context(context), m_session(session), m_channels(channels), m_composer(composer),
      m_personas(personas) {
    connect(&session, &Session::frameReceived, this, [this](const protocol::Frame& frame) {
        const auto deliver = frame.type == protocol::FrameType::Deliver
                                 ? protocol::DeliverFrame::parse(frame.body)
                                 : std::nullopt;
        if (deliver && deliver->handle == 0)
            receive(deliver->envelope);
    });
}

void Typing::notify(const QString& conversation) {
    const bool isRepeat = conversation == m_lastConversation &&
                          std::chrono::milliseconds(m_sinceLast.elapsed()) < TypingInterval;
    if (isRepeat || !m_session.isOnline())
        return;
    m_lastConversation = conversation;
    m_sinceLast.start();

    // A notice that cannot be sent is not missed.
    std::ignore = m_context.profile.read([&](Tx tx) -> Result<> {
        const auto audience = m_composer.presentAudience(tx, conversation);
        const bool isCrowd = audience && audience->isRoom() &&
                             audience->group->room->memberCount > std::ssize(audience->group->seats);
        if (!audience || isCrowd || !m_personas.privacy(tx).typing)
            return {};
        const e2ee::TypingNotice notice{audience->group ? std::optional(audience->group->id) : std::nullopt,
                                        m_context.clock.now()};
        for (const store::Peer& reader : audience->readers(tx, m_context)) {
            if (reader.standing == store::Standing::Pinned && !reader.blocked)
                send(tx, reader, notice);
        }
        return {};
    });
}

void Typing::send(Tx tx, const store::Peer& reader, const e2ee::TypingNotice& notice) {
    for (const protocol::DeviceRecord& device : reader.devices.devices) {
        e2ee::ChannelSet channels = m_channels.load(tx, {reader.id, device.id});
        if (const e2ee::Channel* channel = channels.current()) {
            const protocol::EnvelopeHeader header{m_context.crypto.randomId<protocol::EnvelopeId>(),
                                                  m_context.account.address,
                                                  {reader.account, device.id}};
            const QByteArray envelope = e2ee::sealTyping(m_channels.cipher(), *channel, header, notice);
            m_session.send(protocol::SendFrame{reader.devices.number, envelope, false, true}.encode());
        }
    }
}

void Typing::receive(ByteView envelope) {
    const auto header = protocol::EnvelopeHeader::parse(envelope);
    if (!header || header->to != m_context.account.address)
        return;
    std::ignore = m_context.profile.read([&](Tx tx) -> Result<> {
        const auto typist = tx.peers().find(header->from.account);
        if (!typist || typist->standing != store::Standing::Pinned || typist->blocked)
            return {};
        e2ee::ChannelSet channels = m_channels.load(tx, {typist->id, header->from.device});
        const auto notice = e2ee::openTyping(m_channels.cipher(), channels, envelope);
        if (!notice || notice->time <= m_latest.value(header->from))
            return {};
        m_latest.insert(header->from, notice->time);

        const QString conversation = notice->group ? notice->group->toHex() : typist->name;
        const auto audience = m_composer.audience(tx, conversation);
        if (audience && (!audience->group || audience->group->seatOf(typist->account) != nullptr))
            tx.afterCommit([this, conversation, name = typist->name] { Q_EMIT typing(conversation, name); });
        return {};
    });
}

} // namespace sotto::core
