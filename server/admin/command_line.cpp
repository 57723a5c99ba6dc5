#include "server/admin/command_line.h"

#include "server/admin/commands.h"
#include "server/admin/wording.h"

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
    const QStringList cluster{u"database"_s, u"nats"_s};
    return {
        {u"run"_s,
         {},
         QStringList{u"listen"_s, u"host"_s, u"metrics"_s} + cluster,
         u"Serve until SIGTERM. Sets DIR up if it is new."_s,
         runServer},
        {u"invite"_s,
         {},
         {u"uses"_s, u"expires"_s, u"host"_s},
         u"Print a link with which someone can join."_s,
         createInvite},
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
        {u"migrate"_s, {}, cluster, u"Move a stopped server's data into a new cluster."_s, migrate},
    };
}

QList<QCommandLineOption> allOptions() {
    return {
        {u"data"_s, u"The server's folder. Default: %1"_s.arg(DataFolder::defaultPath()), u"DIR"_s,
         DataFolder::defaultPath()},
        {u"listen"_s, u"Where to listen. Default: every address, port 7468."_s, u"ADDR:PORT"_s},
        {u"host"_s, u"The address to put into invites."_s, u"HOST[:PORT]"_s},
        {u"metrics"_s, u"Also serve Prometheus /metrics and /healthz there."_s, u"ADDR:PORT"_s},
        {u"database"_s, u"Be a node of the cluster in this postgresql:// database. Or set SOTTO_DATABASE."_s,
         u"URL"_s},
        {u"nats"_s, u"The cluster's nats:// or tls:// server. Or set SOTTO_NATS."_s, u"URL"_s},
        {u"database-file"_s, u"As --database, with the URL in a file."_s, u"FILE"_s},
        {u"nats-file"_s, u"As --nats, with the URL in a file."_s, u"FILE"_s},
        {u"uses"_s, u"How many people can join with the invite. Default: 1."_s, u"N"_s, u"1"_s},
        {u"expires"_s, u"How long the invite lasts, in s, m, h or d. Default: 7d."_s, u"TIME"_s, u"7d"_s},
        {u"files"_s, u"Also delete the member's files, which their readers may not have fetched."_s},
        {u"json"_s, u"Print one JSON object a line."_s},
        {{u"h"_s, u"help"_s}, u"Print this help."_s},
        {u"version"_s, u"Print the version, and which library does which cryptography."_s},
    };
}

QString helpText() {
    QStringList lines{
        u"Usage: sotto-server COMMAND [--data DIR] [OPTIONS]\n"_s,
        u"The Sotto server. Its admin commands work whether or not it is running.\n\nCommands:"_s};
    for (const Command& command : allCommands()) {
        const QString options =
            command.options.isEmpty() ? QString() : u" (--%1)"_s.arg(command.options.join(u", --"_s));
        lines.append(u"  %1 %2"_s.arg(command.name, command.operand).leftJustified(24) + command.summary +
                     options);
    }
    lines.append(u"\nOptions:"_s);
    for (const QCommandLineOption& option : allOptions())
        lines.append(u"  --%1 %2"_s.arg(option.names().back(), option.valueName()).leftJustified(24) +
                     option.description());
    lines.append(
        u"\nMore settings go in DIR/server.conf, which docs/server.md describes. For a cluster, see docs/cluster.md."_s);
    return lines.join(u'\n');
}

Result<Command> chooseCommand(const QCommandLineParser& parser) {
    const QStringList words = parser.positionalArguments();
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
    for (const QString& option : parser.optionNames()) {
        if (option != "data"_L1 && !command->options.contains(option.section("-file"_L1, 0, 0)))
            return misuse(
                u"%1 does not take --%2. See \"sotto-server --help\"."_s.arg(command->name, option));
    }
    if (parser.value(u"data"_s).isEmpty())
        return misuse(u"--data is empty. Give the server's folder."_s);
    return *command;
}

Result<> execute(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.addOptions(allOptions());
    if (!parser.parse(arguments))
        return misuse(parser.errorText() + u" See \"sotto-server --help\"."_s);
    if (parser.isSet(u"help"_s)) {
        printLine(helpText());
        return {};
    }
    const auto crypto = crypto::Provider::fromEnvironment();
    if (!crypto)
        return crypto.error();
    if (parser.isSet(u"version"_s)) {
        printLine(u"sotto-server %1\n%2"_s.arg(QCoreApplication::applicationVersion(),
                                               crypto->description().trimmed()));
        return {};
    }
    const auto command = chooseCommand(parser);
    if (!command)
        return command.error();
    Invocation call{*crypto, parser, parser.positionalArguments().value(1),
                    DataFolder(parser.value(u"data"_s))};
    return command->run(call);
}

} // namespace

int runCommandLine(const QStringList& arguments) {
    setUpLog();
    const auto result = execute(arguments);
    if (result)
        return 0;
    printError(result.error().detail);
    if (result.is(ErrorCode::Malformed))
        return ExitMisuse;
    return result.is(ErrorCode::Unreachable) ? ExitSilent : ExitRefused;
}

} // namespace sotto::server
