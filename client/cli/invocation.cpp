#include "client/cli/invocation.h"

#include "client/cli/commands.h"
#include "common/arguments/arguments.h"

namespace sotto::cli {
namespace {

constexpr double LongestTimeoutSeconds = 86'400;
/// What a WAV file holds.
constexpr double LongestCallSeconds = 21'600;

QList<Option> generalOptions() {
    return {
        {u"profile"_s, u"DIR"_s, u"The profile's folder."_s, store::ProfileFolder::defaultPath()},
        {u"json"_s, {}, u"Print one JSON object a line."_s},
        {u"timeout"_s, u"SECONDS"_s, u"Give up when the server has been silent this long (default 30)."_s,
         u"30"_s},
        {u"passphrase-file"_s, u"FILE"_s, u"Read the passphrase from this file's first line."_s},
    };
}

/// Each belongs to the commands whose usage names it, and is required where it stands outside brackets.
QList<Option> commandOptions() {
    return {{u"accept"_s},
            {u"after"_s, u"DATE"_s},
            {u"also-in-chat"_s},
            {u"before"_s, u"DATE"_s},
            {u"caption"_s, u"TEXT"_s},
            {u"follow"_s},
            {u"for-me"_s},
            {u"force"_s},
            {u"from"_s, u"NAME"_s},
            {u"has"_s, u"KIND"_s},
            {u"in"_s, u"TO"_s},
            {u"input"_s, u"FILE"_s},
            {u"expires"_s, u"TIME"_s},
            {u"limit"_s, u"N"_s},
            {u"lines"_s},
            {u"local"_s},
            {u"lost"_s},
            {u"markdown"_s},
            {u"name"_s, u"NAME"_s},
            {u"new-key"_s},
            {u"new-passphrase-file"_s, u"FILE"_s},
            {u"open"_s},
            {u"original"_s},
            {u"output"_s, u"FILE"_s},
            {u"remove"_s},
            {u"replace"_s, u"LINK"_s},
            {u"reply"_s, u"ID"_s},
            {u"seconds"_s, u"N"_s},
            {u"server"_s, u"HOST:PORT"_s},
            {u"single"_s},
            {u"thread"_s, u"ID"_s},
            {u"video-input"_s, u"FILE"_s},
            {u"video-output"_s, u"DIR"_s}};
}

qsizetype wordsInName(const Command& command) {
    return command.name.count(u' ') + 1;
}

/// What is wrong with the options and arguments that `command` was given, or nothing.
QString misuseOf(const Command& command, const Arguments& arguments) {
    const qsizetype given = arguments.operands().size() - wordsInName(command);
    bool wrong = given < command.fewestArguments || given > command.mostArguments ||
                 (arguments.isSet(u"lines"_s) && given > 1);
    for (const Option& option : commandOptions()) {
        const QString flag = "--"_L1 + option.name;
        const qsizetype at = QString(command.usage).replace(u']', u' ').indexOf(flag + u' ');
        if (arguments.isSet(option.name) && at < 0)
            return u"%1 does not take %2."_s.arg(command.name, flag);
        const QLatin1StringView before = command.usage.left(std::max<qsizetype>(at, 0));
        wrong =
            wrong || (at >= 0 && !arguments.isSet(option.name) && before.count(u'[') == before.count(u']'));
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
    constexpr int Column = 32;
    QString help =
        u"Usage: sotto-cli [OPTION...] COMMAND [--] [ARGUMENT...]\n\nCommands (TO is a user name, or the id of a group or a room):\n"_s;
    for (const Command& command : commands())
        help += helpRow(command.name + u' ' + command.usage, command.summary, Column);
    return help + "\nOptions:\n"_L1 + helpRows(generalOptions(), Column) +
           "\nThe passphrase comes from --passphrase-file, SOTTO_PASSPHRASE, the keychain or a prompt.\n"
           "Exit codes: 0 done, 1 refused or failed, 2 wrong usage, 75 try later. After 75, what was\n"
           "to be sent is in the outbox and goes with the next command: do not send it again.\n"_L1;
}

std::variant<Invocation, Misuse, Inquiry> parseCommandLine(const QStringList& words) {
    const auto parsed = Arguments::parse(generalOptions() + commandOptions(), words);
    if (!parsed)
        return misuse(parsed.error().detail + " Put -- before a text that starts with a dash."_L1);
    const Arguments& arguments = *parsed;
    if (arguments.isSet(u"help"_s) || arguments.isSet(u"version"_s))
        return arguments.isSet(u"help"_s) ? Inquiry::Help : Inquiry::Version;

    const QStringList& positional = arguments.operands();
    if (positional.isEmpty())
        return misuse(u"No command was given."_s);
    const auto command = std::ranges::find_if(commands(), [&](const Command& one) {
        return QString(one.name).split(u' ') == positional.mid(0, wordsInName(one));
    });
    if (command == commands().end())
        return misuse(u"There is no command \"%1\"."_s.arg(
            positional
                .mid(0, QStringList{u"group"_s, u"room"_s, u"team"_s}.contains(positional.first()) ? 2 : 1)
                .join(u' ')));
    if (const QString problem = misuseOf(*command, arguments); !problem.isEmpty())
        return misuse(problem);

    Invocation invocation{&*command, positional.sliced(wordsInName(*command)), arguments.value(u"profile"_s),
                          arguments.value(u"passphrase-file"_s), arguments.isSet(u"json"_s)};
    invocation.name = arguments.value(u"name"_s);
    invocation.expires = arguments.value(u"expires"_s);
    invocation.reply = arguments.value(u"reply"_s);
    invocation.thread = arguments.value(u"thread"_s);
    invocation.open = arguments.isSet(u"open"_s);
    invocation.alsoInChat = arguments.isSet(u"also-in-chat"_s);
    invocation.server = arguments.value(u"server"_s);
    invocation.newPassphraseFile = arguments.value(u"new-passphrase-file"_s);
    invocation.input = arguments.value(u"input"_s);
    invocation.output = arguments.value(u"output"_s);
    invocation.videoInput = arguments.value(u"video-input"_s);
    invocation.videoOutput = arguments.value(u"video-output"_s);
    if (arguments.isSet(u"seconds"_s))
        invocation.seconds = arguments.value(u"seconds"_s).toDouble();
    if (arguments.isSet(u"limit"_s))
        invocation.limit = arguments.value(u"limit"_s).toInt();
    invocation.before = arguments.value(u"before"_s);
    invocation.after = arguments.value(u"after"_s);
    invocation.from = arguments.value(u"from"_s);
    invocation.in = arguments.value(u"in"_s);
    invocation.has = arguments.value(u"has"_s);
    invocation.caption = arguments.value(u"caption"_s);
    invocation.forMe = arguments.isSet(u"for-me"_s);
    invocation.remove = arguments.isSet(u"remove"_s);
    invocation.single = arguments.isSet(u"single"_s);
    invocation.markup = arguments.isSet(u"markdown"_s) ? core::Markup::Markdown : core::Markup::Plain;
    invocation.replace = arguments.value(u"replace"_s);
    invocation.newKey = arguments.isSet(u"new-key"_s);
    invocation.lost = arguments.isSet(u"lost"_s);
    invocation.accept = arguments.isSet(u"accept"_s);
    invocation.lines = arguments.isSet(u"lines"_s);
    invocation.follow = arguments.isSet(u"follow"_s);
    invocation.local = arguments.isSet(u"local"_s);
    invocation.force = arguments.isSet(u"force"_s);
    invocation.original = arguments.isSet(u"original"_s);

    const std::chrono::duration<double> timeout(arguments.value(u"timeout"_s).toDouble());
    if (const QString problem = misuseOfValues(invocation, timeout.count()); !problem.isEmpty())
        return misuse(problem);
    invocation.timeout = std::chrono::ceil<std::chrono::milliseconds>(timeout);
    return invocation;
}

} // namespace sotto::cli
