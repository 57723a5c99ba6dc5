#pragma once

#include "tests/support/cli.h"

namespace sotto::test {

/// A real client that writes numbered messages to another, without a pause.
class Chatter {
public:
    Chatter(const Cli& who, QString to)
        : m_to(std::move(to)), m_pipe(who.start({u"--timeout"_s, u"80"_s, u"pipe"_s})) {}

    void keepWriting() {
        while (written < answered() + 5)
            m_pipe->process().write(uR"({"args":["send","%1","%2"]})"_s.arg(m_to).arg(written++).toUtf8() +
                                    '\n');
    }

    /// Stored, or left in the outbox.
    qsizetype answered() const { return m_pipe->soFar().out.count(R"("ref")"); }
    QStringList shown() const { return messageTexts(m_pipe->soFar()); }

    QStringList texts() const {
        QStringList all;
        for (int number = 0; number < written; ++number)
            all.append(QString::number(number));
        return all;
    }

    int written = 0;

private:
    QString m_to;
    std::unique_ptr<Program> m_pipe;
};

} // namespace sotto::test
