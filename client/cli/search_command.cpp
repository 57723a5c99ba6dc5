#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/conversations.h"
#include "client/core/api/integrity.h"
#include "client/core/api/search.h"

#include <QElapsedTimer>

#include <ranges>

namespace sotto::cli {
namespace {

constexpr int HitsPerStep = 1000;

void finishSearch(Job& job, const QList<qint64>& latest) {
    for (const qint64 row : std::views::reverse(latest)) {
        const auto hit = job.client().conversations().entryAt(row);
        if (!job.check(hit))
            return;
        if (*hit)
            printEntry(job, **hit);
        if (!job.flush())
            return;
    }
    job.noteSkipped(job.client().integrity().skipped());
    job.finish(ExitCode::Done);
}

/// Takes one step and schedules the next. With --limit it goes back from the end, and gathers rows in
/// `latest`.
void searchFrom(Job& job, const core::SearchQuery& query, std::optional<core::SearchCursor> from,
                QList<qint64> latest) {
    const std::optional<int> limit = job.invocation().limit;
    const auto step = job.client().search().step(
        query, from, limit ? *limit - static_cast<int>(latest.size()) : HitsPerStep);
    if (!job.check(step))
        return;
    for (const core::Entry& hit : step->hits) {
        if (limit)
            latest.append(hit.row);
        else
            printEntry(job, hit);
    }

    if (!step->next || (limit && latest.size() >= *limit)) {
        finishSearch(job, latest);
    } else if (job.flush()) {
        QTimer::singleShot(0, &job, [&job, query, next = step->next, latest = std::move(latest)]() mutable {
            searchFrom(job, query, next, std::move(latest));
        });
    }
}

/// What is wrong with it, or the query.
std::variant<QString, core::SearchQuery> queryOf(const Invocation& invocation) {
    using Holding = core::SearchQuery::Holding;
    core::SearchQuery query{invocation.arguments.value(0), invocation.in, !invocation.limit, invocation.from};
    const QDate after = QDate::fromString(invocation.after, Qt::ISODate);
    const QDate before = QDate::fromString(invocation.before, Qt::ISODate);
    if (after.isValid() == invocation.after.isNull() || before.isValid() == invocation.before.isNull())
        return u"--after and --before take a date such as 2026-12-31."_s;
    if (after.isValid())
        query.after = WallTime(after.startOfDay().toMSecsSinceEpoch());
    if (before.isValid())
        query.before = WallTime(before.startOfDay().toMSecsSinceEpoch());
    query.holding = invocation.has == "file"_L1   ? Holding::File
                    : invocation.has == "link"_L1 ? Holding::Link
                                                  : Holding::Anything;
    if (query.holding == Holding::Anything && !invocation.has.isNull())
        return u"--has takes file or link."_s;
    if (text::Folding().terms(query.text).isEmpty() && !query.hasFilter())
        return u"There is nothing to search for. Give a part of a text or of a file's name."_s;
    return query;
}

/// A search works without it, as on a full disk.
void completeIndex(core::Search& search) {
    QElapsedTimer sinceShown;
    sinceShown.start();
    for (Result<int> percent = 0; (percent = search.extendIndex()) && *percent < 100;) {
        if (sinceShown.hasExpired(2000)) {
            sinceShown.start();
            printProgress(u"%1% of the index for searching"_s.arg(*percent));
        }
    }
}

} // namespace

void runSearch(Job& job) {
    const auto query = queryOf(job.invocation());
    if (const auto* problem = std::get_if<QString>(&query)) {
        job.finish(ExitCode::Usage, *problem);
    } else if (job.openProfile()) {
        completeIndex(job.client().search());
        searchFrom(job, std::get<core::SearchQuery>(query), std::nullopt, {});
    }
}

} // namespace sotto::cli
