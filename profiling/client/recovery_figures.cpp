#include "client/core/api/account_recovery.h"
#include "client/core/api/conversations.h"
#include "profiling/archive/large_profile.h"
#include "profiling/client/client_parts.h"
#include "profiling/client/metered_client.h"
#include "profiling/client/stage.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {
namespace {

constexpr int MessagesInADay = 200;
constexpr int ChatsInADay = 40;

void spendADay(MeteredClient& client) {
    const QList<core::Chat> chats = valueOf(client->conversations().chats());
    for (int number = 0; number < MessagesInADay; ++number) {
        const QString& name = chats.at(number % ChatsInADay * chats.size() / ChatsInADay).contact.name;
        valueOf(client->conversations().markRead(name, std::numeric_limits<qint64>::max()));
        valueOf(client->conversations().send(
            name, {u"Message %1 of the day, which is about as long as most."_s.arg(number)}));
    }
}

} // namespace

void measureRecovery(const SuiteContext& context) {
    const LargeProfileSize size{.messages = scaledCount(context, LargeProfileSize().messages)};
    const Stage stage;
    stage.join(u"ana"_s);
    buildLargeProfile(context.provider, stage.path(u"ana"_s), SecretBytes::fromPassphrase(StagePassphrase),
                      size);
    context.report.heading(u"Backups of %L1 messages on the server"_s.arg(size.messages));
    QString link;
    {
        MeteredClient ana(context.provider, stage.path(u"ana"_s));
        const auto backUp = [&](const QString& name, const QString& note) {
            const qint64 before = ana.sent;
            const double seconds = secondsFor([&] {
                MeteredClient::await([&](auto done) { ana->recovery().backUpNow(std::move(done)); });
            });
            context.report.figure(name + "_mib"_L1, static_cast<double>(ana.sent - before) / (1024 * 1024),
                                  u"MiB"_s, note);
            context.report.figure(name + "_s"_L1, seconds, u"s"_s);
        };
        ana.goOnline();
        MeteredClient::await([&](const core::Callback<>& done) {
            ana->recovery().draftLink({}, false, [&, done](const Result<QString>& drafted) {
                link = drafted ? *drafted : QString();
                ana->recovery().activateLink(done);
            });
        });
        backUp(u"recovery.first"_s, u"sent"_s);
        spendADay(ana);
        backUp(u"recovery.daily"_s, u"sent after 200 new messages in 40 chats, those included"_s);
    }
    context.report.figure(u"recovery.join_s"_s,
                          secondsFor([&] { stage.cli(u"again"_s, {u"join"_s, link})->finish(); }), u"s"_s,
                          u"sotto-cli join with the link"_s);
    ensure(!stage.cli(u"again"_s, {u"search"_s, OldestWord.toString()})->objects().isEmpty(),
           "The history has not come back.");
}

} // namespace sotto::bench
