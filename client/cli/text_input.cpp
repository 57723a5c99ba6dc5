#include "client/cli/text_input.h"

#include "client/cli/terminal.h"
#include "client/core/conversations.h"
#include "common/protocol/limits.h"

#include <QDeadlineTimer>

#include <poll.h>
#include <unistd.h>

namespace sotto::cli {
namespace {

constexpr int PauseMs = 100;
constexpr auto LongestBurst = 1s;
constexpr qsizetype LargestBurst = qsizetype{64} * 1024 * 1024;
/// A carriage return and a byte order mark may come on top of the text.
constexpr qsizetype LongestLine = protocol::MaxTextSize + 4;

/// Waits for some bytes of standard input. Empty at its end.
QByteArray readSome() {
    QByteArray bytes(protocol::MaxTextSize, Qt::Uninitialized);
    bytes.truncate(
        std::max<qsizetype>(0, TEMP_FAILURE_RETRY(::read(STDIN_FILENO, bytes.data(), bytes.size()))));
    return bytes;
}

bool moreFollows() {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return ::poll(&input, 1, PauseMs) > 0;
}

} // namespace

Result<QString> readWholeInput() {
    QByteArray bytes;
    for (QByteArray more; !(more = readSome()).isEmpty();) {
        bytes += more;
        if (bytes.size() > protocol::MaxTextSize)
            return ErrorCode::MessageTooLong;
    }
    const auto text = decodeText(bytes);
    return text ? Result<QString>(*text) : ErrorCode::NotText;
}

Result<QStringList> LineInput::readBurst() {
    QStringList texts;
    const QDeadlineTimer deadline(LongestBurst);
    for (qsizetype size = 0; !m_atEnd && size < LargestBurst && !deadline.hasExpired() && moreFollows();) {
        const QByteArray bytes = readSome();
        m_atEnd = bytes.isEmpty();
        size += bytes.size();
        QList<QByteArray> lines = QByteArray(m_partial + bytes).split('\n');
        m_partial = m_atEnd || lines.last().size() > LongestLine ? QByteArray() : lines.takeLast();
        for (const QByteArray& line : std::as_const(lines)) {
            if (const auto taken = takeLine(line, texts); !taken)
                return Error{taken.error().code, QString::number(m_lineNumber)};
        }
    }
    return texts;
}

Result<> LineInput::takeLine(QByteArrayView line, QStringList& texts) {
    ++m_lineNumber;
    if (line.size() > LongestLine)
        return ErrorCode::MessageTooLong;
    auto text = decodeText(line.endsWith('\r') ? line.chopped(1) : line);
    if (!text)
        return ErrorCode::NotText;
    if (m_lineNumber == 1 && text->startsWith(QChar(QChar::ByteOrderMark)))
        text->remove(0, 1);
    if (text->isEmpty())
        return {};
    texts.append(*text);
    return core::checkText(*text);
}

} // namespace sotto::cli
