#include "client/cli/commands.h"
#include "client/cli/terminal.h"
#include "client/core/api/types.h"
#include "client/core/api/wording.h"
#include "client/platform/process.h"
#include "common/base/text.h"

#include <QCoreApplication>

using namespace sotto;

namespace {

int runProgram(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const auto crypto = crypto::Provider::fromEnvironment();
    if (!crypto) {
        cli::printError(crypto.error().detail);
        return static_cast<int>(cli::ExitCode::Failed);
    }

    // Qt's own list of arguments would put replacement characters into a message without a word.
    QStringList words;
    for (const char* argument : std::span(argv, argc).subspan(1)) {
        const auto word = decodeText(argument);
        if (!word) {
            cli::printError(u"An argument is not valid UTF-8 text. Convert it to UTF-8 and try again."_s);
            return static_cast<int>(cli::ExitCode::Failed);
        }
        words.append(*word);
    }

    auto parsed = cli::parseCommandLine(words);
    if (const auto* misuse = std::get_if<cli::Misuse>(&parsed)) {
        cli::printError(misuse->problem);
        return static_cast<int>(cli::ExitCode::Usage);
    }
    if (const auto* inquiry = std::get_if<cli::Inquiry>(&parsed)) {
        const QString version =
            u"sotto-cli %1\n%2\n"_s.arg(QStringLiteral(SOTTO_VERSION), core::describeCryptography(*crypto));
        const bool printed = cli::printOutput(*inquiry == cli::Inquiry::Help ? cli::helpText() : version);
        return static_cast<int>(printed ? cli::ExitCode::Done : cli::ExitCode::Failed);
    }

    const SystemClock clock;
    const core::ProxySetting proxy(std::get<cli::Invocation>(parsed).profile);
    const auto network = core::tlsNetworkWith(proxy);
    cli::Job job({*crypto, clock, *network}, std::get<cli::Invocation>(std::move(parsed)));
    QObject::connect(&job, &cli::Job::finished, [](cli::ExitCode code, const QString& errorLine) {
        if (!errorLine.isEmpty())
            cli::printError(errorLine);
        QCoreApplication::exit(static_cast<int>(code));
    });
    QTimer::singleShot(0, &job, &cli::Job::start);
    return QCoreApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    platform::prepareProcess();
    return platform::leave(runProgram(argc, argv));
}
