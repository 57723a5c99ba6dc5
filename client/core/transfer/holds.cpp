#include "client/core/transfer/holds.h"

#include "client/core/model/changes.h"
#include "client/core/timeline/audience.h"

namespace sotto::core {
namespace {

using store::FileChore;

std::vector<store::Peer> readersOfConversation(store::Transaction<> tx, const Context& context,
                                               const QString& name) {
    if (auto group = GroupView::named(tx, name))
        return Audience::of(tx, std::move(*group)).readers(tx, context);
    const auto peer = counterpartNamed(tx, context, name);
    return peer ? Audience::of(tx, *peer).readers(tx, context) : std::vector<store::Peer>();
}

} // namespace

Holds::Holds(const Context& context, Changes& changes, ServerFiles& server)
    : m_context(context), m_server(server) {
    connect(&changes, &Changes::chatChanged, this, &Holds::settle);
}

void Holds::add(Tx tx, qint64 row) {
    const Attachment attachment = store::soundValue(Attachment::at(tx, m_context, row));
    if (hold(tx, attachment))
        return;
    tx.attachments().addChore({FileChore::Kind::PlanHold, attachment.record.file});
    m_mayHavePlanned = true;
}

bool Holds::hold(Tx tx, Attachment attachment) {
    const auto conversation = tx.conversations().find(attachment.entry.conversation);
    if (conversation && tx.outdated().since(conversation->id))
        return false;
    // In a room, its uploader deletes it when its time is up.
    if (attachment.entry.lifetime == 0s || isRoomId(attachment.entry.conversation))
        return true;
    store::StoredAttachment& record = attachment.record;
    record.disappears = true;
    for (const store::Peer& reader : readersOfConversation(tx, m_context, attachment.entry.conversation))
        record.readers.push_back(reader.account);
    tx.attachments().save(record);
    // A hold for nobody would delete the file.
    if (!record.readers.empty())
        m_server.tell(tx, {FileChore::Kind::Hold, record.file, record.readers});
    return true;
}

void Holds::settle() {
    if (!m_mayHavePlanned)
        return;
    const auto waiting = m_context.profile.write([this](Tx tx) -> Result<bool> {
        bool anyWaits = false;
        for (const FileChore& plan : tx.attachments().choresOf(FileChore::Kind::PlanHold)) {
            const store::StoredAttachments records = tx.attachments().withFile(plan.file);
            const auto own = std::ranges::find_if(records, &store::StoredAttachment::own);
            const auto attachment =
                own != records.end() ? Attachment::at(tx, m_context, own->message) : std::nullopt;
            if (!attachment || hold(tx, *attachment))
                tx.attachments().removeChore(plan.id);
            else
                anyWaits = true;
        }
        return anyWaits;
    });
    m_mayHavePlanned = !waiting || *waiting;
}

} // namespace sotto::core
