#include "client/core/files/holds.h"

#include "client/core/changes.h"
#include "client/core/chat/audience.h"
#include "client/store/outdated_store.h"

namespace sotto::core {
namespace {

using store::FileChore;

std::vector<store::Peer> readersOfConversation(const Context& context, const QString& name) {
    if (auto group = GroupView::named(context, name))
        return Audience::of(context, std::move(*group)).readers(context);
    const auto peer = peerNamed(context, name);
    return peer ? Audience::of(context, *peer).readers(context) : std::vector<store::Peer>();
}

} // namespace

Holds::Holds(const Context& context, Changes& changes, ServerFiles& server)
    : m_context(context), m_server(server) {
    connect(&changes, &Changes::chatChanged, this, &Holds::settle);
}

void Holds::add(qint64 row) {
    const Attachment attachment = store::soundValue(Attachment::at(m_context, row));
    if (hold(attachment))
        return;
    attachmentsOf(m_context).addChore({FileChore::Kind::PlanHold, attachment.record.file});
    m_mayHavePlanned = true;
}

bool Holds::hold(Attachment attachment) {
    const auto conversation = m_context.profile.conversations().find(attachment.entry.conversation);
    if (conversation && store::OutdatedStore(m_context.profile.database()).since(conversation->id))
        return false;
    if (attachment.entry.lifetime == 0s)
        return true;
    store::StoredAttachment& record = attachment.record;
    record.disappears = true;
    for (const store::Peer& reader : readersOfConversation(m_context, attachment.entry.conversation))
        record.readers.push_back(reader.account);
    attachmentsOf(m_context).save(record);
    // A hold for nobody would delete the file.
    if (!record.readers.empty())
        m_server.tell({FileChore::Kind::Hold, record.file, record.readers});
    return true;
}

void Holds::settle() {
    if (!m_mayHavePlanned)
        return;
    const auto waiting = m_context.profile.write([this]() -> Result<bool> {
        bool anyWaits = false;
        for (const FileChore& plan : attachmentsOf(m_context).choresOf(FileChore::Kind::PlanHold)) {
            const store::StoredAttachments records = attachmentsOf(m_context).withFile(plan.file);
            const auto own = std::ranges::find_if(records, &store::StoredAttachment::own);
            const auto attachment =
                own != records.end() ? Attachment::at(m_context, own->message) : std::nullopt;
            if (!attachment || hold(*attachment))
                attachmentsOf(m_context).removeChore(plan.id);
            else
                anyWaits = true;
        }
        return anyWaits;
    });
    m_mayHavePlanned = !waiting || *waiting;
}

} // namespace sotto::core
