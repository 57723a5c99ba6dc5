#include "client/rsa/terminal.h"

#include "client/platform/console.h"

#include <QLocale>

namespace sotto::rsa {
namespace {

constexpr qint64 RedrawMs = 100;
constexpr qint64 BarWidth = 24;

void writeToStandardError(const QString& text) {
    platform::writeText(platform::StandardError, text);
}

QString amount(qint64 bytes) {
    return QLocale::c().formattedDataSize(bytes, 1);
}

QString timeLeft(qint64 done, qint64 total, qint64 elapsedMs) {
    const double rest = static_cast<double>(total - done) / static_cast<double>(done);
    const qint64 seconds = qRound64(rest * static_cast<double>(elapsedMs) / 1000);
    return seconds < 120 ? u", %1 s left"_s.arg(seconds) : u", %1 min left"_s.arg((seconds + 30) / 60);
}

} // namespace

QString printable(QString text) {
    for (QChar& character : text) {
        if (!character.isPrint() && !character.isSurrogate())
            character = u'?';
    }
    return text;
}

void printNotice(const QString& line) {
    writeToStandardError("sotto-rsa: "_L1 + printable(line) + u'\n');
}

ProgressBar::ProgressBar(QString verb) : m_verb(std::move(verb)) {
    m_clock.start();
}

ProgressBar::~ProgressBar() {
    if (m_drawnAtMs)
        writeToStandardError(u"\r\x1b[K"_s);
}

void ProgressBar::show(qint64 done, std::optional<qint64> total) {
    const qint64 now = m_clock.elapsed();
    if (m_drawnAtMs && now - *m_drawnAtMs < RedrawMs)
        return;
    m_drawnAtMs = now;
    QString line = m_verb + u' ';
    if (total && done > 0 && done <= *total) {
        line += u"[%1] %2% of %3"_s.arg(QString(BarWidth * done / *total, u'#'), -BarWidth)
                    .arg(100 * done / *total, 3)
                    .arg(amount(*total));
        if (now >= 1000)
            line += timeLeft(done, *total, now);
    } else {
        line += amount(done);
    }
    writeToStandardError(u'\r' + line.left(platform::terminalColumns() - 1) + "\x1b[K"_L1);
}

} // namespace sotto::rsa
