#include "client/platform/process.h"
#include "client/rsa/commands.h"
#include "client/rsa/terminal.h"
#include "common/base/text.h"

using namespace sotto;

namespace {

constexpr int Failed = 1;
constexpr int WrongUsage = 2;

int stop(int exitCode, const QString& line) {
    rsa::printNotice(line);
    return exitCode;
}

int runProgram(std::span<char*> arguments) {
    const auto provider = crypto::Provider::fromEnvironment();
    if (!provider)
        return stop(Failed, provider.error().detail);

    QStringList words;
    for (const char* argument : arguments) {
        const auto word = decodeText(argument);
        if (!word)
            return stop(Failed,
                        u"An argument is not valid UTF-8. Rename the file, or pass it with < or >."_s);
        words.append(*word);
    }
    const auto call = rsa::parseCommandLine(words);
    if (!call)
        return stop(WrongUsage, call.error().detail);
    const auto done = rsa::runCommand(*call, *provider, QStringLiteral(SOTTO_VERSION));
    return done ? 0 : stop(Failed, done.error().detail);
}

} // namespace

int main(int argc, char** argv) {
    platform::prepareProcess();
    // By now files are closed and keys are wiped. The libraries' own clean-up would only add to each run.
    std::_Exit(platform::leave(runProgram(std::span(argv, argc))));
}
