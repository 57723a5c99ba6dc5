#include "client/cli/commands.h"
#include "client/core/api/conversations.h"
#include "client/core/api/integrity.h"
#include "client/core/api/search.h"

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
void searchFrom(Job& job, std::optional<core::SearchCursor> from, QList<qint64> latest) {
    const std::optional<int> limit = job.invocation().limit;
    const auto step = job.client().search().step(
        {job.argument(0), {}, !limit}, from, limit ? *limit - static_cast<int>(latest.size()) : HitsPerStep);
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
        QTimer::singleShot(0, &job, [&job, next = step->next, latest = std::move(latest)]() mutable {
            searchFrom(job, next, std::move(latest));
        });
    }
}

} // namespace

void runSearch(Job& job) {
    if (text::Folding().needle(job.argument(0)).isEmpty())
        job.finish(ExitCode::Usage,
                   u"There is nothing to search for. Give a part of a text or of a file's name."_s);
    else if (job.openProfile())
        searchFrom(job, std::nullopt, {});
}

} // namespace sotto::cli
