// How Timeline records how far the user's own rows have come.

#include "client/core/timeline/entries.h"
#include "client/core/timeline/timeline.h"

namespace sotto::core {
namespace {

using store::StoredMessage;

/// How many others the user's row in a group was written to.
int audienceSizeOf(store::Transaction<> tx, const Context& context, const StoredMessage& row) {
    const auto message = e2ee::Message::fromJson(row.json);
    auto group = message && message->group ? GroupView::find(tx, message->group->id) : std::nullopt;
    if (!group)
        return 0;
    group->narrowTo(message->group->stamp);
    return static_cast<int>(
        std::ranges::count_if(Audience::of(tx, std::move(*group)).readers(tx, context),
                              [](const store::Peer& one) { return one.standing != store::Standing::Self; }));
}

} // namespace

bool Timeline::setFailedFor(Tx tx, const StoredMessage& row, const store::Peer& reader, bool failed) {
    store::AmendmentStore amendments = tx.amendments();
    const store::StoredAmendments all = amendments.of(row.tag, row.conversation);
    const auto mark = std::ranges::find_if(all, [&](const store::StoredAmendment& amendment) {
        return amendment.kind == store::AmendmentKind::NotReceived && amendment.actor == reader.account;
    });
    if (failed == (mark != all.end()))
        return false;
    if (failed) {
        amendments.save({.conversation = row.conversation,
                         .targetAuthor = row.author,
                         .targetId = row.id,
                         .kind = store::AmendmentKind::NotReceived,
                         .actor = reader.account,
                         .actorName = reader.name},
                        m_context.today());
        tx.messages().markAmended(row.row);
    } else {
        amendments.remove(mark->row);
        tx.messages().undoFailure(row.row);
    }
    refresh(tx, row.row);
    return true;
}

void Timeline::raiseProgress(Tx tx, qint64 row, store::Progress progress) {
    if (row == 0)
        return;
    store::MessageStore messages = tx.messages();
    // What some have is no failure, and names those who lack it.
    if (const auto stored = progress == store::Progress::Failed ? messages.findVisible(row) : std::nullopt;
        stored && !Readers::of(tx, *stored).names.isEmpty())
        return;
    if (messages.raiseProgress(row, progress, m_context.clock.now()))
        m_changes.noteDelivery(tx, {row, toDeliveryState(progress)});
}

void Timeline::noteReader(Tx tx, const StoredMessage& row, const QString& reader, bool hasRead) {
    if (isGroupId(tx.conversations().get(row.conversation).name))
        noteReaders(tx, row, {0, {{reader, hasRead}}});
    else
        raiseProgress(tx, row.row, hasRead ? store::Progress::Read : store::Progress::Delivered);
}

void Timeline::noteReaders(Tx tx, const StoredMessage& row, const Readers& news) {
    Readers readers = Readers::of(tx, row);
    if (readers.audience == 0)
        readers.audience = news.audience > 0 ? news.audience : audienceSizeOf(tx, m_context, row);
    if (!readers.merge(news))
        return;
    store::MessageStore messages = tx.messages();
    tx.amendments().save(readers.encodeFor(row), m_context.today());
    messages.markAmended(row.row);
    messages.undoFailure(row.row);
    messages.raiseProgress(row.row, readers.progress(), m_context.clock.now());
    m_changes.noteDelivery(tx, {row.row, toDeliveryState(messages.get(row.row).progress), readers.reach()});
}

} // namespace sotto::core
