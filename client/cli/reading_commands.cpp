#include "client/cli/commands.h"
#include "client/core/changes.h"
#include "client/core/conversations.h"

#include <QDateTime>

namespace sotto::cli {
namespace {

using core::Entry;
using core::EntryKind;

constexpr int EntriesPerPage = 1000;

struct KindWords {
    QLatin1StringView type;
    QLatin1StringView notice;
};

KindWords wordsFor(EntryKind kind) {
    switch (kind) {
    case EntryKind::Text: return {"message"_L1, {}};
    case EntryKind::Request: return {"request"_L1, " asks to chat"_L1};
    case EntryKind::Accepted: return {"reply"_L1, " accepted the request"_L1};
    case EntryKind::Declined: return {"reply"_L1, " declined the request"_L1};
    case EntryKind::KeyChanged: return {"key_changed"_L1, " has a new key; compare safety numbers"_L1};
    case EntryKind::Lost: return {"lost"_L1, " sent a message that could not be recovered"_L1};
    default: return {"unsupported"_L1, " sent something that needs a newer version of Sotto"_L1};
    }
}

QLatin1StringView deliveryName(core::DeliveryState state) {
    switch (state) {
    case core::DeliveryState::Sent: return "sent"_L1;
    case core::DeliveryState::Delivered: return "delivered"_L1;
    case core::DeliveryState::Failed: return "failed"_L1;
    default: return "sending"_L1;
    }
}

void printEntry(Job& job, const Entry& entry) {
    const KindWords words = wordsFor(entry.kind);
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(entry.time.count(), Qt::UTC);
    if (job.invocation().json) {
        QJsonObject json{{u"type"_s, words.type}, {u"id"_s, entry.id},
                         {u"from"_s, entry.from}, {u"conversation"_s, entry.conversation},
                         {u"text"_s, entry.text}, {u"time"_s, time.toString(Qt::ISODateWithMs)}};
        if (words.type == "reply"_L1)
            json["accepted"_L1] = entry.kind == EntryKind::Accepted;
        if (entry.outgoing)
            json["delivery"_L1] = deliveryName(entry.delivery);
        job.print(json, {});
        return;
    }

    QString line = time.toLocalTime().toString(u"yyyy-MM-dd HH:mm ") + entry.from + words.notice;
    if (entry.outgoing &&
        (entry.delivery == core::DeliveryState::Sending || entry.delivery == core::DeliveryState::Failed))
        line += u" (%1)"_s.arg(deliveryName(entry.delivery));
    // Indented, so that no line of a message can pass for another person's.
    if (!entry.text.isEmpty())
        line += ": "_L1 + QString(entry.text).replace("\r\n"_L1, "\n"_L1).replace(u'\n', "\n    "_L1);
    job.print({}, line);
}

bool printUnreported(Job& job) {
    core::Conversations& conversations = job.client().conversations();
    while (!job.isOver()) {
        const auto entries = conversations.unreported(EntriesPerPage);
        if (!job.check(entries) || entries->isEmpty())
            break;
        for (const Entry& entry : *entries)
            printEntry(job, entry);
        if (!job.flush() || !job.check(conversations.markReported(*entries)))
            break;
    }
    return !job.isOver();
}

} // namespace

void runReceive(Job& job) {
    if (!job.openProfile() || !printUnreported(job))
        return;
    QObject::connect(&job.client().changes(), &core::Changes::entriesAdded, &job,
                     [&job] { printUnreported(job); });
    job.whenCaughtUp([&job] {
        if (job.invocation().follow) {
            // From here on it outlasts any outage.
            job.setWaiting(false);
            return;
        }
        const auto finish = [&job] {
            if (printUnreported(job))
                job.finish(ExitCode::Done);
        };
        job.onSilence(finish);
        job.whenSettled(finish);
    });
}

void runHistory(Job& job) {
    if (!job.openProfile())
        return;
    core::Conversations& conversations = job.client().conversations();
    const std::optional<int> limit = job.invocation().limit;
    auto page = limit ? conversations.pageBefore(job.argument(0), std::nullopt, *limit)
                      : conversations.pageAfter(job.argument(0), 0, EntriesPerPage);
    if (page.is(ErrorCode::UnknownUser)) {
        job.finish(ExitCode::Failed,
                   u"Unknown user: this profile has no conversation with %1. Check the name."_s.arg(
                       page.error().detail));
        return;
    }
    if (page && limit && page->size() > *limit)
        *page = page->last(*limit);

    while (job.check(page)) {
        for (const Entry& entry : *page)
            printEntry(job, entry);
        if (!job.flush() || limit || page->isEmpty())
            break;
        page = conversations.pageAfter(job.argument(0), page->last().lamport, EntriesPerPage);
    }
    job.finish(ExitCode::Done);
}

} // namespace sotto::cli
