#include "client/cli/invocation.h"

#include "client/cli/commands.h"
#include "client/cli/terminal.h"

#include <QCommandLineParser>

namespace sotto::cli {
namespace {

constexpr double LongestTimeoutSeconds = 86'400;

QList<QCommandLineOption> generalOptions() {
    return {
        {u"profile"_s, u"The profile's folder."_s, u"DIR"_s, store::ProfileFolder::defaultPath()},
        {u"json"_s, u"Print one JSON object a line."_s},
        {u"timeout"_s, u"Give up when the server has been silent this long (default 30)."_s, u"SECONDS"_s,
         u"30"_s},
        {u"passphrase-file"_s, u"Read the passphrase from this file's first line."_s, u"FILE"_s},
        {{u"h"_s, u"help"_s}, u"Print this help."_s},
        {u"version"_s, u"Print the version and the crypto back ends."_s},
    };
}

/// Each belongs to the commands whose usage names it.
QList<QCommandLineOption> commandOptions() {
    return {{u"name"_s, {}, u"NAME"_s},
            {u"limit"_s, {}, u"N"_s},
            QCommandLineOption(u"lines"_s),
            QCommandLineOption(u"follow"_s)};
}

QString helpText() {
    const auto row = [](const QString& left, const QString& right) {
        return u"  %1 %2\n"_s.arg(left.leftJustified(28), right);
    };
    QString help = u"Usage: sotto-cli [OPTION...] COMMAND [--] [ARGUMENT...]\n\nCommands:\n"_s;
    for (const Command& command : commands())
        help += row(command.name + u' ' + command.usage, command.summary);
    help += "\nOptions:\n"_L1;
    for (const QCommandLineOption& option : generalOptions())
        help += row("--"_L1 + option.names().constLast() + u' ' + option.valueName(), option.description());
    return help + "\nThe passphrase comes from --passphrase-file, SOTTO_PASSPHRASE or a prompt.\n"
                  "Exit codes: 0 done, 1 refused or failed, 2 wrong usage, 75 try later. After 75, what was\n"
                  "to be sent is in the outbox and goes with the next command: do not send it again.\n"_L1;
}

ExitCode wrongUsage(const QString& problem) {
    printError(problem + " See sotto-cli --help."_L1);
    return ExitCode::Usage;
}

/// What is wrong with the options and arguments that `command` was given, or nothing.
QString misuseOf(const Command& command, const QCommandLineParser& parser) {
    for (const QCommandLineOption& option : commandOptions()) {
        const QString flag = "--"_L1 + option.names().constFirst();
        if (parser.isSet(option) && !command.usage.contains(flag))
            return u"%1 does not take %2."_s.arg(command.name, flag);
    }
    const qsizetype given = parser.positionalArguments().size() - 1;
    const bool lacksName = command.usage.contains(" --name"_L1) && !parser.isSet(u"name"_s);
    const bool textTwice = parser.isSet(u"lines"_s) && given > 1;
    if (given < command.fewestArguments || given > command.mostArguments || lacksName || textTwice)
        return u"Wrong arguments. Usage: sotto-cli %1 %2."_s.arg(command.name, command.usage);
    return {};
}

} // namespace

std::variant<Invocation, ExitCode> parseCommandLine(const QStringList& words, const crypto::Provider& crypto,
                                                    const QString& version) {
    QCommandLineParser parser;
    parser.addOptions(generalOptions() + commandOptions());
    if (!parser.parse(words))
        return wrongUsage(parser.errorText() + " Put -- before a text that starts with a dash."_L1);
    if (parser.isSet(u"help"_s))
        return printOutput(helpText()) ? ExitCode::Done : ExitCode::Failed;
    if (parser.isSet(u"version"_s))
        return printOutput(u"sotto-cli %1\n%2\n"_s.arg(version, crypto.description().trimmed()))
                   ? ExitCode::Done
                   : ExitCode::Failed;

    const QStringList positional = parser.positionalArguments();
    if (positional.isEmpty())
        return wrongUsage(u"No command was given."_s);
    const auto command =
        std::ranges::find_if(commands(), [&](const Command& one) { return one.name == positional.first(); });
    if (command == commands().end())
        return wrongUsage(u"There is no command \"%1\"."_s.arg(positional.first()));
    if (const QString misuse = misuseOf(*command, parser); !misuse.isEmpty())
        return wrongUsage(misuse);

    const double seconds = parser.value(u"timeout"_s).toDouble();
    if (!(seconds > 0 && seconds <= LongestTimeoutSeconds))
        return wrongUsage(u"--timeout takes a number of seconds above 0 and up to 86400."_s);
    const std::optional<int> limit =
        parser.isSet(u"limit"_s) ? std::optional(parser.value(u"limit"_s).toInt()) : std::nullopt;
    if (limit && *limit <= 0)
        return wrongUsage(u"--limit takes a whole number above 0."_s);
    if (parser.value(u"profile"_s).isEmpty())
        return wrongUsage(u"--profile takes a folder."_s);

    return Invocation{&*command,
                      positional.sliced(1),
                      parser.value(u"profile"_s),
                      parser.value(u"passphrase-file"_s),
                      parser.isSet(u"json"_s),
                      std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds)),
                      parser.value(u"name"_s),
                      parser.isSet(u"lines"_s),
                      parser.isSet(u"follow"_s),
                      limit};
}

} // namespace sotto::cli
