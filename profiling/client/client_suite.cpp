#include "profiling/client/client_parts.h"

namespace sotto::bench {
namespace {

struct ClientPart {
    QLatin1StringView name;
    void (*measure)(const SuiteContext&);
};

constexpr std::array ClientParts{
    ClientPart{"join"_L1, measureJoin},         ClientPart{"lines"_L1, measureLines},
    ClientPart{"group"_L1, measureGroupSend},   ClientPart{"changes"_L1, measureGroupChanges},
    ClientPart{"room"_L1, measureRoomMembers},  ClientPart{"history"_L1, measureRoomHistory},
    ClientPart{"file"_L1, measureFileSpeed},    ClientPart{"cluster_file"_L1, measureClusterFileSpeed},
    ClientPart{"memory"_L1, measureFileMemory}, ClientPart{"backlog"_L1, measureBacklog},
    ClientPart{"search"_L1, measureSearch},     ClientPart{"archive"_L1, measureArchiveSearch},
    ClientPart{"log"_L1, measureLog},           ClientPart{"recovery"_L1, measureRecovery},
    ClientPart{"window"_L1, measureWindow},     ClientPart{"rich"_L1, measureRichScrolling},
    ClientPart{"idle"_L1, measureIdleWindow},
};

QStringList clientPartNames() {
    QStringList names;
    for (const ClientPart& part : ClientParts)
        names.append(part.name);
    return names;
}

void runClientParts(const SuiteContext& context) {
    const QStringList chosen = context.arguments.value(u"parts"_s).split(u',');
    for (const QString& name : chosen) {
        if (!clientPartNames().contains(name))
            throw UsageFailure(
                u"There is no part \"%1\". Choose from %2."_s.arg(name, clientPartNames().join(u", "_s)));
    }
    for (const ClientPart& part : ClientParts) {
        if (chosen.contains(part.name))
            part.measure(context);
    }
}

} // namespace

qint64 scaledCount(const SuiteContext& context, qint64 full, qint64 least) {
    return std::max(least, full * context.number(u"percent"_s, 1, 100) / 100);
}

Suite clientSuite() {
    return {u"client"_s,
            u"The real client against the real server. Needs 21 GiB free in TMPDIR."_s,
            {{u"parts"_s, u"Which to run."_s, u"LIST"_s, clientPartNames().join(u',')},
             {u"percent"_s, u"Shrinks the sizes and the numbers of rounds."_s, u"N"_s, u"100"_s}},
            runClientParts};
}

} // namespace sotto::bench
