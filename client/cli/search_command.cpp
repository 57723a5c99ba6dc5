#include "client/cli/commands.h"
#include "client/core/search/search.h"

#include <ranges>

namespace sotto::cli {
namespace {

constexpr int HitsPerStep = 1000;

/// Takes one step and schedules the next. With --limit it goes back from the end, and gathers in `latest`.
void searchFrom(Job& job, std::optional<core::SearchCursor> from, QList<core::Entry> latest) {
    const std::optional<int> limit = job.invocation().limit;
    const auto step = job.client().search().step(
        {job.argument(0), {}, !limit}, from, limit ? *limit - static_cast<int>(latest.size()) : HitsPerStep);
    if (!job.check(step))
        return;
    if (limit) {
        latest += step->hits;
    } else {
        for (const core::Entry& hit : step->hits)
            printEntry(job, hit);
    }

    if (!step->next || (limit && latest.size() >= *limit)) {
        for (const core::Entry& hit : std::views::reverse(latest))
            printEntry(job, hit);
        job.finish(ExitCode::Done);
    } else if (job.flush()) {
        QTimer::singleShot(0, &job, [&job, next = step->next, latest = std::move(latest)]() mutable {
            searchFrom(job, next, std::move(latest));
        });
    }
}

} // namespace

void runSearch(Job& job) {
    if (core::Folding().needle(job.argument(0)).isEmpty())
        job.finish(ExitCode::Usage,
                   u"There is nothing to search for. Give a part of a text or of a file's name."_s);
    else if (job.openProfile())
        searchFrom(job, std::nullopt, {});
}

} // namespace sotto::cli
