#include "profiling/harness/suite.h"

#include "profiling/harness/timing.h"
#include "profiling/rsa/runner.h"

#include <QThread>

#include <set>

namespace sotto::bench {
namespace {

using Direction = RsaWorkbench::Direction;

constexpr int SmallKib = 100;
constexpr int BlocksOfAnEmptyFile = 2;
/// A short run is repeated, so that its median rests on about as much work as a long one.
constexpr double SecondsForEachRound = 1;

QString directionName(Direction direction) {
    return direction == Direction::Encrypt ? u"encrypt"_s : u"decrypt"_s;
}

QString sizeName(int kib) {
    return kib % 1024 == 0 ? u"%1mib"_s.arg(kib / 1024) : u"%1kib"_s.arg(kib);
}

/// All runs of one direction on one file. The first three have a sample for each pair of runs.
struct Measurements {
    Samples one;
    Samples all;
    Samples cores;
    /// For each round: OpenSSL's rate right after it, and ours over that.
    Samples openssl;
    Samples share;
    /// The time for an empty file, and the share without it, as OpenSSL too leaves out its start-up.
    Samples fixed;
    Samples netShare;
};

class RsaSuite {
public:
    explicit RsaSuite(const SuiteContext& context)
        : m_context(context), m_rounds(context.number(u"rounds"_s, 1, 25)),
          m_largeKib(context.number(u"kib"_s, SmallKib, 16 * 1024)) {}

    void measureSpeed(int bits) const {
        RsaWorkbench bench(m_context.provider, bits);
        m_context.report.heading(
            u"RSA-%1: the whole program, on 1 thread and on %2"_s.arg(bits).arg(m_threads));
        for (const int kib : std::set{SmallKib, m_largeKib}) {
            bench.prepare(qsizetype{kib} * 1024);
            for (const Direction direction : {Direction::Encrypt, Direction::Decrypt}) {
                Measurements measured;
                for (int round = 0; round < m_rounds; ++round)
                    runRound(bench, bits, direction, measured);
                report(u"rsa%1.%2.%3."_s.arg(bits).arg(sizeName(kib), directionName(direction)), measured,
                       bench.blocks());
            }
        }
    }

    void measureMemory() const {
        RsaWorkbench bench(m_context.provider, 2048);
        m_context.report.heading(u"Peak memory with RSA-2048 on %1 threads"_s.arg(m_threads));
        for (const int kib : {m_largeKib, 8 * m_largeKib}) {
            bench.prepare(qsizetype{kib} * 1024);
            for (const Direction direction : {Direction::Encrypt, Direction::Decrypt})
                m_context.report.figure(
                    u"rsa2048.%1.%2.memory"_s.arg(sizeName(kib), directionName(direction)),
                    bench.peakMemory(direction, m_threads), u"KiB"_s);
        }
    }

private:
    /// What is compared runs back to back, because the speed of a shared machine drifts.
    void runRound(const RsaWorkbench& bench, int bits, Direction direction, Measurements& measured) const {
        Samples seconds;
        Samples fixed;
        for (double spent = 0; spent < SecondsForEachRound;) {
            measured.one.push_back(bench.time(direction, 1).seconds);
            const RunTime all = bench.time(direction, m_threads);
            measured.all.push_back(all.seconds);
            measured.cores.push_back(all.cores);
            seconds.push_back(all.seconds);
            if (direction == Direction::Decrypt)
                fixed.push_back(bench.fixedSeconds(m_threads));
            spent += measured.one.back() + all.seconds;
        }
        if (direction == Direction::Encrypt)
            return;
        const double openssl = opensslSpeed(bits, m_threads);
        const auto blocks = static_cast<double>(bench.blocks());
        measured.openssl.push_back(openssl);
        measured.share.push_back(blocks / median(seconds) / openssl);
        measured.fixed.push_back(median(fixed));
        measured.netShare.push_back((blocks - BlocksOfAnEmptyFile) / (median(seconds) - median(fixed)) /
                                    openssl);
    }

    void report(const QString& prefix, const Measurements& measured, qint64 blocks) const {
        const auto figure = [&](const char* name, double value, const QString& unit,
                                const QString& remark = {}) {
            m_context.report.figure(prefix + QLatin1StringView(name), value, unit, remark);
        };
        figure("one_thread", 1e3 * median(measured.one), u"ms"_s);
        figure("all_threads", 1e3 * median(measured.all), u"ms"_s);
        figure("cores_used", median(measured.cores), u"cores"_s);
        figure("speedup", speedup(measured.all, measured.one), u"x"_s);
        figure("rate", static_cast<double>(blocks) / median(measured.all), u"blocks/s"_s);
        if (measured.share.empty())
            return;
        figure("openssl_rate", median(measured.openssl), u"blocks/s"_s,
               u"openssl speed -multi %1"_s.arg(m_threads));
        reportSpread(m_context.report, prefix + "against_openssl"_L1, measured.share, u"x"_s);
        figure("start_up", 1e3 * median(measured.fixed), u"ms"_s, u"an empty file"_s);
        figure("net_against_openssl", median(measured.netShare), u"x"_s, u"without the start-up"_s);
    }

    const SuiteContext& m_context;
    const int m_rounds;
    const int m_largeKib;
    const int m_threads = QThread::idealThreadCount();
};

QStringList rsaParts() {
    return {u"2048"_s, u"4096"_s, u"memory"_s};
}

void runRsa(const SuiteContext& context) {
    const QStringList chosen = context.chosen(rsaParts());
    const RsaSuite suite(context);
    for (const int bits : {2048, 4096}) {
        if (chosen.contains(QString::number(bits)))
            suite.measureSpeed(bits);
    }
    if (chosen.contains("memory"_L1))
        suite.measureMemory();
}

} // namespace

Suite rsaSuite() {
    return {u"rsa"_s,
            u"Times sotto-rsa on one thread and on all, beside openssl speed."_s,
            {partOption(rsaParts()),
             {u"rounds"_s, u"Rounds to take each median from (default 3)."_s, u"N"_s, u"3"_s},
             {u"kib"_s, u"The size of the large file (default 2048)."_s, u"N"_s, u"2048"_s}},
            runRsa};
}

} // namespace sotto::bench
