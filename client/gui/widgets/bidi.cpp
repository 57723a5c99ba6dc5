#include "client/gui/widgets/bidi.h"

#include <algorithm>

namespace sotto::gui {

QString isolated(const QString& text) {
    constexpr QChar FirstStrongIsolate(0x2068);
    constexpr QChar PopIsolate(0x2069);
    QString plain = text.simplified();
    plain.removeIf([](QChar unit) {
        return (unit.unicode() >= 0x202a && unit.unicode() <= 0x202e) ||
               (unit.unicode() >= 0x2066 && unit.unicode() <= 0x2069);
    });
    const bool hasRightToLeft = std::ranges::any_of(plain.toUcs4(), [](char32_t character) {
        return QChar::direction(character) == QChar::DirR || QChar::direction(character) == QChar::DirAL;
    });
    return hasRightToLeft ? FirstStrongIsolate + plain + PopIsolate : plain;
}

} // namespace sotto::gui
