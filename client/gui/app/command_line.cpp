#include "client/gui/app/command_line.h"

#include "client/core/api/types.h"
#include "client/core/api/wording.h"
#include "client/passphrase/source.h"
#include "client/platform/console.h"
#include "client/platform/process.h"
#include "common/crypto/provider.h"

#include <QCommandLineParser>

namespace sotto::gui {
namespace {

/// QApplication reads these later; here they only must not count as mistakes.
void allowQtOptions(QCommandLineParser& parser) {
    for (const auto name : {"geometry"_L1, "qwindowgeometry"_L1, "platform"_L1, "platformtheme"_L1,
                            "display"_L1, "session"_L1, "name"_L1, "reverse"_L1}) {
        QCommandLineOption option(name, {}, name == "reverse"_L1 ? QString() : u"value"_s);
        option.setFlags(QCommandLineOption::HiddenFromHelp);
        parser.addOption(option);
    }
}

bool namesADisplay(const QCommandLineParser& parser) {
    return parser.isSet(u"platform"_s) || parser.isSet(u"display"_s) ||
           !qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") || platform::hasDisplay();
}

int printVersion(const QString& version) {
    const auto provider = crypto::Provider::fromEnvironment();
    if (!provider)
        return CommandLine::fail(core::describe(provider.error()), CommandLine::Failed);
    platform::writeText(platform::StandardOutput,
                        u"sotto %1\n%2\n"_s.arg(version, core::describeCryptography(*provider)));
    return 0;
}

} // namespace

std::variant<Launch, int> CommandLine::read(const QStringList& arguments, const QString& version) {
    QCommandLineParser parser;
    parser.setSingleDashWordOptionMode(QCommandLineParser::ParseAsLongOptions);
    parser.setApplicationDescription(
        tr("Sotto's desktop client. If SOTTO_PASSPHRASE is set, it unlocks the profile."));
    parser.addOptions(
        {{u"profile"_s, tr("Use the profile in this folder."), u"DIR"_s, store::ProfileFolder::defaultPath()},
         {{u"h"_s, u"help"_s}, tr("Show this help.")},
         {u"version"_s, tr("Show the version and the cryptographic libraries.")}});
    parser.addPositionalArgument(u"LINK"_s, tr("An invite to join with."), u"[LINK]"_s);
    allowQtOptions(parser);

    if (!parser.parse(arguments))
        return fail(tr("%1 See sotto --help.").arg(parser.errorText()), WrongUsage);
    if (parser.isSet(u"help"_s)) {
        platform::writeText(platform::StandardOutput, parser.helpText());
        return 0;
    }
    if (parser.isSet(u"version"_s))
        return printVersion(version);
    if (parser.positionalArguments().size() > 1)
        return fail(tr("There is more than one link. Put a link with spaces in quotes."), WrongUsage);
    if (parser.value(u"profile"_s).isEmpty())
        return fail(tr("--profile has no value. Give it the path of a folder."), WrongUsage);
    if (!namesADisplay(parser))
        return fail(tr("There is no display. Start sotto from a desktop, or use sotto-cli."), Failed);

    const auto source = passphrase::Source::open({});
    if (!source)
        return fail(tr("SOTTO_PASSPHRASE is not UTF-8. Convert it, or leave it out."), Failed);
    qunsetenv(passphrase::Variable);
    const auto& given = source->given();
    return Launch{parser.value(u"profile"_s), parser.positionalArguments().value(0),
                  given ? given->text() : QString()};
}

int CommandLine::fail(const QString& message, int exitCode) {
    platform::writeText(platform::StandardError, u"sotto: %1\n"_s.arg(message));
    return exitCode;
}

} // namespace sotto::gui
