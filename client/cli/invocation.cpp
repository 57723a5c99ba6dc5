#include "client/cli/invocation.h"

#include "client/cli/commands.h"

#include <QCommandLineParser>

namespace sotto::cli {
namespace {

constexpr double LongestTimeoutSeconds = 86'400;
/// What a WAV file holds.
constexpr double LongestCallSeconds = 21'600;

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

/// Each belongs to the commands whose usage names it, and is required where it stands outside brackets.
QList<QCommandLineOption> commandOptions() {
    QList<QCommandLineOption> options{QCommandLineOption(u"lines"_s), QCommandLineOption(u"follow"_s),
                                      QCommandLineOption(u"local"_s), QCommandLineOption(u"force"_s),
                                      QCommandLineOption(u"original"_s)};
    for (const QString& name : {u"name"_s, u"limit"_s, u"reply"_s, u"server"_s, u"new-passphrase-file"_s,
                                u"input"_s, u"output"_s, u"seconds"_s})
        options.append({name, {}, u"VALUE"_s});
    return options;
}

qsizetype wordsInName(const Command& command) {
    return command.name.count(u' ') + 1;
}

/// What is wrong with the options and arguments that `command` was given, or nothing.
QString misuseOf(const Command& command, const QCommandLineParser& parser) {
    const qsizetype given = parser.positionalArguments().size() - wordsInName(command);
    bool wrong = given < command.fewestArguments || given > command.mostArguments ||
                 (parser.isSet(u"lines"_s) && given > 1);
    for (const QCommandLineOption& option : commandOptions()) {
        const QString flag = "--"_L1 + option.names().constFirst();
        const qsizetype at = command.usage.indexOf(flag);
        if (parser.isSet(option) && at < 0)
            return u"%1 does not take %2."_s.arg(command.name, flag);
        const QLatin1StringView before = command.usage.left(std::max<qsizetype>(at, 0));
        wrong = wrong || (at >= 0 && !parser.isSet(option) && before.count(u'[') == before.count(u']'));
    }
    return wrong ? u"Wrong arguments for \"%1 %2\"."_s.arg(command.name, command.usage) : QString();
}

QString misuseOfValues(const Invocation& invocation, double timeout) {
    if (!(timeout > 0 && timeout <= LongestTimeoutSeconds))
        return u"--timeout takes a number of seconds above 0 and up to 86400."_s;
    if (invocation.seconds && !(*invocation.seconds > 0 && *invocation.seconds <= LongestCallSeconds))
        return u"--seconds takes a number above 0 and up to 21600."_s;
    if (invocation.limit && *invocation.limit <= 0)
        return u"--limit takes a whole number above 0."_s;
    return invocation.profile.isEmpty() ? u"--profile takes a folder."_s : QString();
}

Misuse misuse(const QString& problem) {
    return {problem + " See sotto-cli --help."_L1};
}

} // namespace

QString helpText() {
    constexpr int Column = 30;
    const auto row = [](const QString& left, const QString& right) {
        const QString start =
            left.size() < Column ? left.leftJustified(Column) : left + u'\n' + QString(Column + 2, u' ');
        return "  "_L1 + start + right + u'\n';
    };
    QString help =
        u"Usage: sotto-cli [OPTION...] COMMAND [--] [ARGUMENT...]\n\nCommands (TO is a user name or a group's id):\n"_s;
    for (const Command& command : commands())
        help += row(command.name + u' ' + command.usage, command.summary);
    help += "\nOptions:\n"_L1;
    for (const QCommandLineOption& option : generalOptions())
        help += row("--"_L1 + option.names().constLast() + u' ' + option.valueName(), option.description());
    return help +
           "\nThe passphrase comes from --passphrase-file, SOTTO_PASSPHRASE, the keychain or a prompt.\n"
           "Exit codes: 0 done, 1 refused or failed, 2 wrong usage, 75 try later. After 75, what was\n"
           "to be sent is in the outbox and goes with the next command: do not send it again.\n"_L1;
}

std::variant<Invocation, Misuse, Inquiry> parseCommandLine(const QStringList& words) {
    QCommandLineParser parser;
    parser.addOptions(generalOptions() + commandOptions());
    if (!parser.parse(QStringList{u"sotto-cli"_s} + words))
        return misuse(parser.errorText() + " Put -- before a text that starts with a dash."_L1);
    if (parser.isSet(u"help"_s) || parser.isSet(u"version"_s))
        return parser.isSet(u"help"_s) ? Inquiry::Help : Inquiry::Version;

    const QStringList positional = parser.positionalArguments();
    if (positional.isEmpty())
        return misuse(u"No command was given."_s);
    const auto command = std::ranges::find_if(commands(), [&](const Command& one) {
        return QString(one.name).split(u' ') == positional.mid(0, wordsInName(one));
    });
    if (command == commands().end())
        return misuse(u"There is no command \"%1\"."_s.arg(
            positional.mid(0, positional.first() == "group"_L1 ? 2 : 1).join(u' ')));
    if (const QString problem = misuseOf(*command, parser); !problem.isEmpty())
        return misuse(problem);

    Invocation invocation{&*command, positional.sliced(wordsInName(*command)), parser.value(u"profile"_s),
                          parser.value(u"passphrase-file"_s), parser.isSet(u"json"_s)};
    invocation.name = parser.value(u"name"_s);
    invocation.reply = parser.value(u"reply"_s);
    invocation.server = parser.value(u"server"_s);
    invocation.newPassphraseFile = parser.value(u"new-passphrase-file"_s);
    invocation.input = parser.value(u"input"_s);
    invocation.output = parser.value(u"output"_s);
    if (parser.isSet(u"seconds"_s))
        invocation.seconds = parser.value(u"seconds"_s).toDouble();
    if (parser.isSet(u"limit"_s))
        invocation.limit = parser.value(u"limit"_s).toInt();
    invocation.lines = parser.isSet(u"lines"_s);
    invocation.follow = parser.isSet(u"follow"_s);
    invocation.local = parser.isSet(u"local"_s);
    invocation.force = parser.isSet(u"force"_s);
    invocation.original = parser.isSet(u"original"_s);

    const std::chrono::duration<double> timeout(parser.value(u"timeout"_s).toDouble());
    if (const QString problem = misuseOfValues(invocation, timeout.count()); !problem.isEmpty())
        return misuse(problem);
    invocation.timeout = std::chrono::ceil<std::chrono::milliseconds>(timeout);
    return invocation;
}

} // namespace sotto::cli
