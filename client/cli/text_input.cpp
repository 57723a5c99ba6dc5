#include "client/cli/text_input.h"

#include "client/platform/console.h"
#include "common/base/text.h"

#include <QDeadlineTimer>

namespace sotto::cli {
namespace {

constexpr auto LongestPause = 100ms;
constexpr auto LongestBurst = 1s;
constexpr qsizetype LargestBurst = qsizetype{64} * 1024 * 1024;
/// A carriage return and a byte order mark may come on top of the longest line.
constexpr qsizetype LineOverhead = 4;

Result<QString> textOf(const QByteArray& bytes) {
    if (bytes.size() > protocol::MaxTextSize)
        return ErrorCode::MessageTooLong;
    const auto text = decodeText(bytes);
    return text ? Result<QString>(*text) : ErrorCode::NotText;
}

} // namespace

Result<QString> readWholeInput() {
    QByteArray bytes;
    for (QByteArray more; bytes.size() <= protocol::MaxTextSize + LineOverhead &&
                          !(more = platform::readInput(protocol::MaxTextSize)).isEmpty();)
        bytes += more;
    return textOf(withoutByteOrderMark(bytes).toByteArray());
}

QList<QByteArray> LineReader::readAvailable() {
    const QByteArray bytes = platform::readInput(protocol::MaxTextSize);
    m_atEnd = bytes.isEmpty();
    QList<QByteArray> lines = QByteArray(m_partial + bytes).split('\n');
    const bool overflows = lines.last().size() > m_longest + LineOverhead;
    m_partial = m_atEnd || overflows ? QByteArray() : lines.takeLast();
    if (m_dropping && !lines.isEmpty()) {
        lines.removeFirst();
        m_dropping = false;
    }
    m_dropping = m_dropping || overflows;

    for (QByteArray& line : lines) {
        if (std::exchange(m_isFirst, false))
            line = withoutByteOrderMark(line).toByteArray();
        if (line.endsWith('\r'))
            line.chop(1);
    }
    return lines;
}

Result<qsizetype> LineInput::readInto(QStringList& texts) {
    qsizetype size = 0;
    for (const QByteArray& line : m_reader.readAvailable()) {
        ++m_lineNumber;
        size += line.size();
        const auto text = textOf(line);
        if (!text)
            return Error{text.error().code, QString::number(m_lineNumber)};
        if (!text->isEmpty())
            texts.append(*text);
    }
    return size;
}

Result<> LineInput::checkFile() {
    const auto start = platform::inputPosition();
    if (!start)
        return {};
    for (LineInput trial; !trial.atEnd();) {
        QStringList dropped;
        if (const auto read = trial.readInto(dropped); !read)
            return read.error();
    }
    platform::seekInput(*start);
    return {};
}

Result<QStringList> LineInput::readBurst() {
    if (const auto checked = m_lineNumber == 0 ? checkFile() : Result<>(); !checked)
        return checked.error();
    QStringList texts;
    const QDeadlineTimer deadline(LongestBurst);
    for (qsizetype size = 0;
         !atEnd() && size < LargestBurst && !deadline.hasExpired() && platform::hasInput(LongestPause);) {
        const auto read = readInto(texts);
        if (!read)
            return read.error();
        size += *read;
    }
    return texts;
}

} // namespace sotto::cli
