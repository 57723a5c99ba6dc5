#pragma once

#include "client/gui/app/launch.h"

#include <QCoreApplication>

#include <variant>

namespace sotto::gui {

class CommandLine {
    Q_DECLARE_TR_FUNCTIONS(CommandLine)

public:
    static constexpr int Failed = 1;
    static constexpr int WrongUsage = 2;

    /// What to launch, or the exit code after printing the help, the version or a mistake. It needs no
    /// display, and takes the passphrase out of the environment, which a browser would inherit.
    static std::variant<Launch, int> read(const QStringList& arguments, const QString& version);
    /// Prints one line and returns `exitCode`.
    static int fail(const QString& message, int exitCode);
};

} // namespace sotto::gui
