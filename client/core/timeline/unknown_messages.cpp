#include "client/core/timeline/unknown_messages.h"

#include "client/core/model/limits.h"
#include "client/core/model/message_kinds.h"

namespace sotto::core::unknown {

namespace {

constexpr QLatin1StringView KnownKindsSetting("known kinds");
/// A list of `conversation u64 | author u64 | id`.
constexpr QLatin1StringView RequiredSetting("required messages");
constexpr qsizetype ConversationSize = 8;
constexpr qsizetype RequirementSize = ConversationSize + 8 + e2ee::MessageId::Size;

QByteArrayList requirements(Tx tx) {
    const SecretBytes record = tx.settings().get(RequiredSetting);
    QByteArrayList all;
    for (Reader reader(record.view()); reader.remaining() >= RequirementSize;)
        all.append(reader.raw(RequirementSize).toByteArray());
    return all;
}

void keepOnly(Tx tx, const std::vector<store::ParkedMessage>& taken,
              const std::function<bool(const store::ParkedMessage&, const e2ee::Message&)>& stays) {
    QByteArrayList required = requirements(tx);
    const qsizetype before = required.size();
    for (const store::ParkedMessage& parked : taken) {
        const e2ee::Message message = store::soundValue(e2ee::Message::fromJson(parked.json));
        if (stays(parked, message))
            tx.groups().park(Key, parked, parked.day);
        else
            required.removeIf([end = Writer().u64(parked.from.peer).raw(message.id).take()](
                                  const QByteArray& one) { return one.endsWith(end); });
    }
    if (required.size() != before)
        tx.settings().set(RequiredSetting, required.join());
}

} // namespace

bool keep(Tx tx, const Context& context, const Incoming& incoming, const Audience& audience, bool isHeld) {
    if (tx.groups().parkedCount(incoming.author.id, Key) >= MaxHeldMessages)
        return false;
    tx.groups().park(Key, {incoming.sender(), incoming.json.toByteArray()}, context.today());
    if (incoming.message.required && !isHeld && incoming.author.devices.find(incoming.device) != nullptr)
        tx.settings().set(RequiredSetting, Writer()
                                               .raw(requirements(tx).join())
                                               .u64(audience.conversation.id)
                                               .u64(incoming.author.id)
                                               .raw(incoming.message.id)
                                               .take());
    return true;
}

bool barsWriting(Tx tx, const Audience& audience) {
    if (audience.group && audience.group->needsUpdate)
        return true;
    return std::ranges::any_of(requirements(tx), [&](const QByteArray& requirement) {
        Reader reader(requirement);
        if (std::cmp_not_equal(reader.u64(), audience.conversation.id))
            return false;
        const store::Peer author = tx.peers().get(static_cast<store::PeerId>(reader.u64()));

        return !author.blocked && isReachable(author) &&
               (!audience.group || audience.group->isAdmin(author.account));
    });
}

void erase(Tx tx, store::PeerId author, const e2ee::MessageId& id) {
    keepOnly(tx, tx.groups().unpark(Key, author),
             [&](const store::ParkedMessage&, const e2ee::Message& message) { return message.id != id; });
}

void expire(Tx tx, store::Day today) {
    keepOnly(tx, tx.groups().unpark(Key),
             [today](const store::ParkedMessage& parked, const e2ee::Message& message) {
                 return message.lifetime == 0s || std::chrono::days(today - parked.day) < message.lifetime;
             });
}

std::vector<store::ParkedMessage> takeAfterUpgrade(Tx tx, store::Day today) {
    Writer writer;
    for (const MessageKind& kind : MessageKinds)
        writer.text(kind.type);
    const QByteArray known = writer.take();
    if (tx.settings().get(KnownKindsSetting).view() == known)
        return {};
    expire(tx, today);
    tx.settings().set(KnownKindsSetting, known);
    tx.settings().set(RequiredSetting, {});
    return tx.groups().unpark(Key);
}

} // namespace sotto::core::unknown
