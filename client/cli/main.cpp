#include "client/cli/commands.h"
#include "client/cli/terminal.h"

#include <QCoreApplication>

using namespace sotto;

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const auto crypto = crypto::Provider::fromEnvironment();
    if (!crypto) {
        cli::printError(crypto.error().detail);
        return static_cast<int>(cli::ExitCode::Failed);
    }

    // Qt's own list of arguments would put replacement characters into a message without a word.
    QStringList words;
    for (const char* argument : std::span(argv, argc)) {
        const auto word = cli::decodeText(argument);
        if (!word) {
            cli::printError(u"An argument is not valid UTF-8 text. Convert it to UTF-8 and try again."_s);
            return static_cast<int>(cli::ExitCode::Failed);
        }
        words.append(*word);
    }

    auto parsed = cli::parseCommandLine(words, *crypto, QStringLiteral(SOTTO_VERSION));
    auto* invocation = std::get_if<cli::Invocation>(&parsed);
    if (invocation == nullptr)
        return static_cast<int>(std::get<cli::ExitCode>(parsed));

    const SystemClock clock;
    cli::Job job({*crypto, clock}, std::move(*invocation));
    QTimer::singleShot(0, &job, [&job] { job.invocation().command->run(job); });
    return QCoreApplication::exec();
}
