#pragma once

#include "common/base/result.h"
#include "common/protocol/limits.h"

#include <QStringList>

namespace sotto::cli {

/// All of standard input, exactly as given. It stops reading as soon as that is too long for a message.
Result<QString> readWholeInput();

/// Standard input in lines, without their line ends, of either kind, or a byte order mark.
class LineReader {
public:
    explicit LineReader(qsizetype longest) : m_longest(longest) {}

    /// Reads once, and gives the lines that are complete. One that grows past `longest` is given as soon as
    /// it does, and the rest of it is dropped.
    QList<QByteArray> readAvailable();
    bool atEnd() const { return m_atEnd; }

private:
    qsizetype m_longest;
    QByteArray m_partial;
    bool m_isFirst = true;
    bool m_dropping = false;
    bool m_atEnd = false;
};

/// Standard input as one message for each line that is not empty.
class LineInput {
public:
    /// Reads until the input ends or pauses, so a program that writes now and then is not kept waiting. A
    /// file is first checked whole, however large. Call it when the input is readable. An error's detail is
    /// the number of the line.
    Result<QStringList> readBurst();
    bool atEnd() const { return m_reader.atEnd(); }

private:
    /// Reads once, and returns the bytes that the lines took.
    Result<qsizetype> readInto(QStringList& texts);
    static Result<> checkFile();

    LineReader m_reader{protocol::MaxTextSize};
    qint64 m_lineNumber = 0;
};

} // namespace sotto::cli
