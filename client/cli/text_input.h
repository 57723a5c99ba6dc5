#pragma once

#include "common/base/result.h"

#include <QStringList>

namespace sotto::cli {

/// All of standard input, exactly as given. It stops reading as soon as that is too long for a message.
Result<QString> readWholeInput();

/// Standard input as one message for each line that is not empty, with either kind of line end.
class LineInput {
public:
    /// Reads until the input ends or pauses, so a file is checked whole before any of it is sent, and a
    /// program that writes now and then is not kept waiting. Call it when the input is readable. An error's
    /// detail is the number of the line.
    Result<QStringList> readBurst();
    bool atEnd() const { return m_atEnd; }

private:
    Result<> takeLine(QByteArrayView line, QStringList& texts);

    QByteArray m_partial;
    qint64 m_lineNumber = 0;
    bool m_atEnd = false;
};

} // namespace sotto::cli
