#include "server/commands/command_line.h"

#include "server/commands/commands.h"
#include "server/setup/wording.h"

#include <QCoreApplication>

#include <algorithm>

namespace sotto::server {
namespace {

constexpr int ExitRefused = 1;
constexpr int ExitMisuse = 2;
constexpr int ExitSilent = 75;

struct Command {
    QString name;
    /// Empty if it takes none.
    QString operand;
    /// Beside --data.
    QStringList options;
    QString summary;
    Result<> (*run)(Invocation&);
};

QList<Command> allCommands() {
    const QStringList cluster{u"database"_s, u"nats"_s, u"s3"_s};
    return {
        {u"run"_s,
         {},
         QStringList{u"listen"_s, u"host"_s, u"metrics"_s} + cluster,
         u"Serve until SIGTERM. Sets DIR up if it is new."_s,
         runServer},
        {u"invite"_s,
         {},
         {u"owner"_s, u"uses"_s, u"expires"_s, u"host"_s},
         u"Print a link with which someone can join: as a guest, once there is a team."_s,
         createInvite},
        {u"owner"_s, u"NAME"_s, {}, u"Let a member found the team."_s, nameFounder},
        {u"invites"_s, {}, {u"json"_s}, u"List the invites that can still be used."_s, listInvites},
        {u"revoke"_s, u"ID|LINK"_s, {}, u"Withdraw an invite."_s, revokeInvite},
        {u"users"_s, {}, {u"json"_s}, u"List the members, and who is online."_s, listUsers},
        {u"remove"_s,
         u"NAME"_s,
         {u"files"_s},
         u"Disconnect a member and delete all but the files that they sent."_s,
         removeUser},
        {u"kept-files"_s, {}, {u"json"_s}, u"List what removed members have left in files."_s, listKeptFiles},
        {u"delete-files"_s,
         u"ID|all"_s,
         {},
         u"Delete those of one removed member, or of all."_s,
         deleteKeptFiles},
        {u"status"_s, {}, {u"json"_s}, u"Report on the server and its data."_s, printStatus},
        {u"check"_s, {}, {}, u"Look for mistakes in the set-up."_s, checkSetUp},
        {u"repair"_s, {}, {}, u"Rebuild a stopped server's damaged database."_s, repair},
        {u"backup"_s, u"FILE"_s, {}, u"Write a consistent copy of the data to a new file."_s, backUp},
        {u"restore"_s, u"FILE"_s, cluster,
         u"Put a backup into an empty or damaged DIR, or an empty database."_s, restore},
        {u"rotate-ca"_s, {}, {}, u"Replace the CA. Members follow by themselves."_s, rotateAuthority},
        {u"migrate"_s,
         {},
         cluster,
         u"Move a stopped server's data into a new cluster, or a stopped cluster's files to S3."_s,
         migrate},
    };
}

QList<Option> allOptions() {
    return {
        {u"data"_s, u"DIR"_s, u"The server's folder. Default: %1"_s.arg(DataFolder::defaultPath()),
         DataFolder::defaultPath()},
        {u"listen"_s, u"ADDR:PORT"_s, u"Where to listen. Default: every address, port 7468."_s},
        {u"host"_s, u"HOST[:PORT]"_s, u"The address to put into invites."_s},
        {u"metrics"_s, u"ADDR:PORT"_s, u"Also serve Prometheus /metrics, /healthz and /readyz there."_s},
        {u"database"_s, u"URL"_s,
         u"Be a node of the cluster in this postgresql:// database. Or set SOTTO_DATABASE."_s},
        {u"nats"_s, u"URL"_s, u"The cluster's nats:// or tls:// server. Or set SOTTO_NATS."_s},
        {u"s3"_s, u"URL"_s, u"The bucket for the cluster's files. Or set SOTTO_S3."_s},
        {u"database-file"_s, u"FILE"_s, u"As --database, with the URL in a file."_s},
        {u"nats-file"_s, u"FILE"_s, u"As --nats, with the URL in a file."_s},
        {u"s3-file"_s, u"FILE"_s, u"As --s3, with the URL in a file."_s},
        {u"uses"_s, u"N"_s, u"How many people can join with the invite. Default: 1."_s, u"1"_s},
        {u"expires"_s, u"TIME"_s, u"How long the invite lasts, in s, m, h or d. Default: 7d."_s, u"7d"_s},
        {u"owner"_s, {}, u"Whoever joins with the invite may found the team."_s},
        {u"files"_s, {}, u"Also delete the member's files, which their readers may not have fetched."_s},
        {u"json"_s, {}, u"Print one JSON object a line."_s},
    };
}

QString helpText() {
    constexpr int Column = 24;
    QString help = u"Usage: sotto-server COMMAND [--data DIR] [OPTIONS]\n\n"
                   "The Sotto server. Its admin commands work whether or not it is running.\n\nCommands:\n"_s;
    for (const Command& command : allCommands()) {
        const QString options =
            command.options.isEmpty() ? QString() : u" (--%1)"_s.arg(command.options.join(u", --"_s));
        help += helpRow(command.name + u' ' + command.operand, command.summary + options, Column);
    }
    return help + "\nOptions:\n"_L1 + helpRows(allOptions(), Column) +
           "\nMore settings go in DIR/server.conf, which docs/admins/server.md describes. For a cluster, see docs/admins/cluster.md."_L1;
}

Result<Command> chooseCommand(const Arguments& arguments) {
    const QStringList& words = arguments.operands();
    const QList<Command> commands = allCommands();
    const auto command = std::ranges::find(commands, words.value(0), &Command::name);
    if (command == commands.end()) {
        const QString cause =
            words.isEmpty() ? u"No command was given"_s : u"There is no command \"%1\""_s.arg(words.front());
        return misuse(cause + u". \"sotto-server --help\" lists them."_s);
    }
    if (words.size() != (command->operand.isEmpty() ? 1 : 2) || words.back().isEmpty()) {
        return misuse(u"%1 takes %2. See \"sotto-server --help\"."_s.arg(
            command->name, command->operand.isEmpty() ? u"options only"_s : u"one "_s + command->operand));
    }
    for (const QString& option : arguments.given()) {
        if (option != "data"_L1 && !command->options.contains(option.section("-file"_L1, 0, 0)))
            return misuse(
                u"%1 does not take --%2. See \"sotto-server --help\"."_s.arg(command->name, option));
    }
    if (arguments.value(u"data"_s).isEmpty())
        return misuse(u"--data is empty. Give the server's folder."_s);
    return *command;
}

Result<> execute(const QStringList& words) {
    const auto parsed = Arguments::parse(allOptions(), words);
    if (!parsed)
        return misuse(parsed.error().detail + u" See \"sotto-server --help\"."_s);
    const Arguments& arguments = *parsed;
    if (arguments.isSet(u"help"_s)) {
        printLine(helpText());
        return {};
    }
    const auto crypto = crypto::Provider::fromEnvironment();
    if (!crypto)
        return crypto.error();
    if (arguments.isSet(u"version"_s)) {
        printLine(u"sotto-server %1\n%2"_s.arg(QCoreApplication::applicationVersion(),
                                               crypto->description().trimmed()));
        return {};
    }
    const auto command = chooseCommand(arguments);
    if (!command)
        return command.error();
    Invocation call{*crypto, arguments, arguments.operands().value(1),
                    DataFolder(arguments.value(u"data"_s))};
    return command->run(call);
}

} // namespace

int runCommandLine(const QStringList& arguments) {
    setUpLog();
    const auto result = execute(arguments.mid(1));
    if (result)
        return 0;
    printError(result.error().detail);
    if (result.is(ErrorCode::Malformed))
        return ExitMisuse;
    return result.is(ErrorCode::Unreachable) ? ExitSilent : ExitRefused;
}

} // namespace sotto::server
