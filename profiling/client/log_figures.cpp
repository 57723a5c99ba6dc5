#include "client/core/api/connectivity.h"
#include "client/core/model/log_view.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/metered_client.h"
#include "profiling/client/stage.h"
#include "profiling/relay/sotto_subject.h"

namespace sotto::bench {

void measureLog(const SuiteContext& context) {
    constexpr int LaterChecks = 3;
    const auto members = static_cast<int>(scaledCount(context, 100'000));
    const Population population(context.provider, 0, members);
    const ServerRun server(population.folder.path(), {}, std::nullopt);
    const Stage stage;
    const auto join = [&](const QString& name) {
        const QByteArray link =
            ProgramRun(u"sotto-server"_s, {u"invite"_s, u"--data"_s, population.folder.path()}).finish();
        stage.cli(name, {u"join"_s, QString::fromUtf8(link), u"--name"_s, name})->finish();
    };
    join(u"ana"_s);
    // A device that has its prekeys, and knows no head.
    {
        const auto profile = valueOf(store::Profile::open(context.provider, stage.path(u"ana/profile.db"_s),
                                                          SecretBytes::fromPassphrase(StagePassphrase)));
        valueOf(profile->write([](store::Transaction<> tx) -> Result<> {
            core::LogView().save(tx);
            return {};
        }));
    }
    context.report.heading(
        u"From the login until the directory log is checked, with %L1 members"_s.arg(members));
    std::vector<double> later;
    for (int round = 0; round <= LaterChecks; ++round) {
        MeteredClient ana(context.provider, stage.path(u"ana"_s));
        const double ms = 1000 * ana.goOnline();
        ensure(ana->connectivity().log().size == members + round + 1,
               "The client has not checked the whole log.");
        if (round == 0) {
            context.report.figure(u"log.first_ms"_s, ms, u"ms"_s);
            context.report.figure(u"log.first_kib"_s, static_cast<double>(ana.sent + ana.received) / 1024,
                                  u"KiB"_s, u"in both directions"_s);
        } else {
            later.push_back(ms);
        }
        if (round < LaterChecks)
            join(u"newcomer%1"_s.arg(round));
    }
    context.report.figure(u"log.later_ms"_s, std::ranges::max(later), u"ms"_s,
                          u"the slowest of three, each after a join"_s);
}

} // namespace sotto::bench
