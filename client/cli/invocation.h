#pragma once

#include "client/cli/exit_code.h"

#include <QStringList>

#include <chrono>
#include <optional>
#include <variant>

namespace sotto::crypto {
class Provider;
} // namespace sotto::crypto

namespace sotto::cli {

struct Command;

/// A command line that is fit to run.
struct Invocation {
    const Command* command = nullptr;
    QStringList arguments;

    QString profile;
    QString passphraseFile;
    bool json = false;
    std::chrono::milliseconds timeout{};

    QString name;
    bool lines = false;
    bool follow = false;
    std::optional<int> limit;
};

/// Prints the help, the version or what is wrong, and gives the exit code, if there is nothing to run.
std::variant<Invocation, ExitCode> parseCommandLine(const QStringList& words, const crypto::Provider& crypto,
                                                    const QString& version);

} // namespace sotto::cli
