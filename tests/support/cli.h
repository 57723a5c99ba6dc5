#pragma once

#include "tests/support/program.h"

#include <QTemporaryDir>

namespace sotto::test {

inline constexpr QLatin1StringView Passphrase("correct horse battery staple");

/// One person's sotto-cli, with a profile in a temporary folder.
class Cli {
public:
    explicit Cli(QString userName);

    QString name;
    QString program = u"sotto-cli"_s;
    /// Holds SOTTO_PASSPHRASE.
    QProcessEnvironment environment;
    /// Otherwise a profile that run() makes gets the lowest cost of Argon2, which would take a third of all
    /// the tests' time.
    bool keepsFullCost = false;

    QString profilePath() const { return m_folder.filePath(u"profile"_s); }

    /// Both pass --profile and --json before `arguments`.
    std::unique_ptr<Program> start(const QStringList& arguments) const;
    Outcome run(const QStringList& arguments, const QByteArray& input = {}) const;
    /// Runs it, and logs the error of a run that does not exit with 0.
    [[nodiscard]] bool succeeds(const QStringList& arguments, const QByteArray& input = {}) const;

    [[nodiscard]] bool join(const QString& link) const;
    /// Makes `device` another device of this account.
    [[nodiscard]] bool link(const Cli& device) const;
    [[nodiscard]] bool send(const Cli& to, const QString& text) const;
    /// Requests, has `other` accept, and leaves nothing for either to receive.
    [[nodiscard]] bool befriend(const Cli& other) const;

    /// The texts of the messages that `receive` prints.
    QStringList receive() const;
    /// The texts of the messages that `history` prints.
    QStringList history(const Cli& with) const;
    /// The `state` that `info` prints.
    QString stateOf(const Cli& other) const;

private:
    void lowerCost() const;

    QTemporaryDir m_folder;
};

/// The texts of the objects whose type is "message".
QStringList messageTexts(const Outcome& outcome);

} // namespace sotto::test
