#include "client/core/api/client.h"
#include "client/core/api/search.h"
#include "profiling/archive/large_profile.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"

#include <QDir>

#include <malloc.h>

namespace sotto::bench {
namespace {

constexpr int SearchRounds = 3;
/// As many as a window shows without scrolling.
constexpr qint64 FirstHits = 10;
constexpr int HitsInAStep = 100;

struct SearchTimes {
    std::vector<double> firstMs;
    std::vector<double> allMs;
    std::vector<double> stepMs;
    double heapMib = 0;
};

double heapMibInUse() {
    const struct mallinfo2 heap = ::mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / (1024 * 1024);
}

/// Searches to the end a few times. It must find `expected` hits, if that is given.
SearchTimes timeSearch(core::Client& client, const core::SearchQuery& query, std::optional<qint64> expected) {
    SearchTimes times;
    const double heapBefore = heapMibInUse();
    for (int round = 0; round < SearchRounds; ++round) {
        core::SearchStep step;
        qint64 hits = 0;
        double elapsedMs = 0;
        do {
            times.stepMs.push_back(1000 * secondsFor([&] {
                                       step = valueOf(client.search().step(query, step.next, HitsInAStep));
                                   }));
            elapsedMs += times.stepMs.back();
            if (hits < FirstHits && (hits + step.hits.size() >= FirstHits || !step.next))
                times.firstMs.push_back(elapsedMs);
            hits += step.hits.size();
            // mallinfo2() walks the heap, so it stays outside the times.
            times.heapMib = std::max(times.heapMib, heapMibInUse() - heapBefore);
        } while (step.next);
        ensure(hits == expected.value_or(hits) && hits > 0, "A search found the wrong number of messages.");
        times.allMs.push_back(elapsedMs);
    }
    return times;
}

double mibOf(const QString& folder) {
    qint64 bytes = 0;
    for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files))
        bytes += file.size();
    return static_cast<double>(bytes) / (1024 * 1024);
}

void measureSearchIn(const SuiteContext& context, qint64 messages, const QString& part) {
    const LargeProfileSize size{.messages = scaledCount(context, messages)};
    const QTemporaryDir folder;
    const SecretBytes passphrase = SecretBytes::fromPassphrase(StagePassphrase);
    buildLargeProfile(context.provider, folder.path(), passphrase, size);
    const double withoutIndex = mibOf(folder.path());
    const double indexSeconds = buildIndex(context.provider, folder.path(), passphrase);
    const double withIndex = mibOf(folder.path());
    const SystemClock clock;
    const auto client = valueOf(core::Client::open(
        {context.provider, clock}, valueOf(store::ProfileFolder::lock(folder.path())), passphrase));

    const SearchTimes occasional =
        timeSearch(*client, {u"zurich"_s}, (size.messages - 1) / size.occasionalInterval() + 1);
    const SearchTimes oldest = timeSearch(*client, {OldestWord.toString()}, 1);
    const SearchTimes oneChat = timeSearch(*client, {OldestWord.toString(), u"ben1"_s}, 1);

    Report& report = context.report;
    report.heading(u"Search in %1 messages and %2 chats"_s.arg(readable(static_cast<double>(size.messages)))
                       .arg(size.chats));
    report.figure(part + u".first_ms"_s, median(occasional.firstMs), u"ms"_s,
                  u"the newest ten hits of a word in 500 messages at most"_s);
    report.figure(part + u".all_ms"_s, median(occasional.allMs), u"ms"_s, u"all of its hits"_s);
    report.figure(part + u".oldest_ms"_s, median(oldest.allMs), u"ms"_s,
                  u"a word in the oldest message alone"_s);
    report.figure(part + u".chat_ms"_s, median(oneChat.allMs), u"ms"_s,
                  u"the same, within the largest chat"_s);
    report.figure(part + u".step_ms"_s, percentile(occasional.stepMs, 0.99), u"ms"_s,
                  u"p99 of how long other work waits"_s);
    report.figure(part + u".heap_mib"_s, occasional.heapMib, u"MiB"_s, u"the most that the heap grew"_s);
    report.figure(part + u".index_share"_s, (withIndex - withoutIndex) / withoutIndex, u"x"_s,
                  u"what the index adds to the profile"_s);
    report.figure(part + u".index_us"_s, 1e6 * indexSeconds / static_cast<double>(size.messages), u"µs"_s,
                  u"indexing a message"_s);
}

} // namespace

void measureSearch(const SuiteContext& context) {
    measureSearchIn(context, LargeProfileSize().messages, u"search"_s);
}

void measureArchiveSearch(const SuiteContext& context) {
    measureSearchIn(context, 10 * LargeProfileSize().messages, u"archive"_s);
}

} // namespace sotto::bench
