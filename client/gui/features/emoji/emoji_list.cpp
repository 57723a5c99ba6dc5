#include "client/gui/features/emoji/emoji_list.h"

#include "common/base/literals.h"

#include <QFile>
#include <QRegularExpression>

namespace sotto::gui {
namespace {

/// Reads lines such as "1F600 ; fully-qualified # 😀 E1.0 grinning face". Skin tones would make the list
/// twice as long, and Qt 6.4 draws keycaps in two pieces.
QList<Emoji> readEmojiList() {
    const QRegularExpression line(uR"(; fully-qualified +# (\S+) E[\d.]+ (?!keycap)(?!.*skin tone)(.+))"_s);
    QFile list(u":/emoji-test.txt"_s);
    const QString text = list.open(QIODevice::ReadOnly) ? QString::fromUtf8(list.readAll()) : QString();
    QList<Emoji> found;
    for (const QRegularExpressionMatch& match : line.globalMatch(text))
        found.append({match.captured(1), match.captured(2)});
    return found;
}

} // namespace

const QList<Emoji>& allEmoji() {
    static const QList<Emoji> All = readEmojiList();
    return All;
}

} // namespace sotto::gui
