#include "client/rsa/commands.h"
#include "client/rsa/terminal.h"

using namespace sotto;

namespace {

constexpr int Failed = 1;
constexpr int WrongUsage = 2;

int stop(int exitCode, const QString& line) {
    rsa::printNotice(line);
    return exitCode;
}

} // namespace

int main(int argc, char** argv) {
    const auto provider = crypto::Provider::fromEnvironment();
    if (!provider)
        return stop(Failed, provider.error().detail);

    QStringList words;
    for (const char* argument : std::span(argv, argc)) {
        words.append(QString::fromUtf8(argument));
        // Qt would open another file than the one that was named.
        if (words.last().toUtf8() != argument)
            return stop(Failed,
                        u"An argument is not valid UTF-8. Rename the file, or pass it with < or >."_s);
    }
    const auto call = rsa::parseCommandLine(words);
    if (!call)
        return stop(WrongUsage, call.error().detail);
    const auto done = rsa::runCommand(*call, *provider, QStringLiteral(SOTTO_VERSION));
    return done ? 0 : stop(Failed, done.error().detail);
}
