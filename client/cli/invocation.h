#pragma once

#include "client/cli/exit_code.h"
#include "client/core/api/types.h"

#include <QStringList>

#include <chrono>
#include <optional>
#include <variant>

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

    // The commands' own options.
    QString name;
    QString expires;
    QString before;
    QString after;
    QString from;
    QString in;
    QString has;
    QString caption;
    QString replace;
    QString reply;
    QString thread;
    QString server;
    QString newPassphraseFile;
    QString input;
    QString videoInput;
    QString videoOutput;
    QString output;
    std::optional<double> seconds;
    std::optional<int> limit;
    bool lines = false;
    bool follow = false;
    bool local = false;
    bool force = false;
    bool original = false;
    bool newKey = false;
    bool lost = false;
    bool accept = false;
    bool open = false;
    bool alsoInChat = false;
    bool forMe = false;
    bool remove = false;
    bool single = false;
    core::Markup markup = core::Markup::Plain;
};

/// One line that says what is wrong with a command line.
struct Misuse {
    QString problem;
};

enum class Inquiry : std::uint8_t { Help, Version };

/// `words` do not include the program's name.
std::variant<Invocation, Misuse, Inquiry> parseCommandLine(const QStringList& words);
QString helpText();

} // namespace sotto::cli
