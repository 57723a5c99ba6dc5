#include "client/cli/terminal.h"

#include "client/platform/console.h"

#include <QJsonDocument>

namespace sotto::cli {
namespace {

bool isControl(QChar character) {
    const char16_t code = character.unicode();
    const bool setsDirection = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return setsDirection || code == 0x2028 || code == 0x2029 || code == QChar::ByteOrderMark ||
           (character.category() == QChar::Other_Control && code != u'\n' && code != u'\t');
}

} // namespace

QString escapeControls(const QString& text) {
    QString escaped;
    escaped.reserve(text.size());
    for (const QChar character : text) {
        if (isControl(character))
            escaped += u"\\u%1"_s.arg(static_cast<int>(character.unicode()), 4, 16, QChar(u'0'));
        else
            escaped += character;
    }
    return escaped;
}

QString toJsonLine(const QJsonObject& object) {
    // What JSON leaves raw can only be inside a string, where \uXXXX means the same.
    return escapeControls(QString::fromUtf8(QJsonDocument(object).toJson(QJsonDocument::Compact))) + u'\n';
}

bool printOutput(const QString& text) {
    if (platform::writeText(platform::StandardOutput, text))
        return true;
    printError(u"Standard output cannot be written (%1). Check where it goes."_s.arg(qt_error_string()));
    return false;
}

void printError(const QString& line) {
    platform::writeText(platform::StandardError,
                        "sotto-cli: "_L1 + escapeControls(line).replace(u'\n', u' ') + u'\n');
}

void printNotice(const QString& line) {
    platform::writeText(platform::StandardError, escapeControls(line) + u'\n');
}

void printProgress(const QString& line) {
    if (platform::isTerminal(platform::StandardError))
        printNotice(line);
}

} // namespace sotto::cli
