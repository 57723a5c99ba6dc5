#include "client/gui/theme/theme.h"

#include "client/gui/theme/style_sheet.h"
#include "common/base/literals.h"

#include <QApplication>
#include <QPalette>

namespace sotto::gui::theme {
namespace {

/// Named before the system's fallbacks, some of which have emoji in black and white.
constexpr QLatin1StringView EmojiFamily("Noto Color Emoji");

QPalette paletteOf(const Colors& colors) {
    QPalette palette(colors.raised, colors.surface);
    palette.setColor(QPalette::Base, colors.surface);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(role, colors.text);
    palette.setColor(QPalette::PlaceholderText, colors.muted);
    palette.setColor(QPalette::Highlight, colors.accent);
    palette.setColor(QPalette::HighlightedText, colors.onAccent);
    return palette;
}

} // namespace

void apply(const Colors& colors, int textSize) {
    QFont font;
    font.setFamilies({u"Inter"_s, EmojiFamily});
    font.setStyleHint(QFont::SansSerif);
    font.setPixelSize(textSize);
    QApplication::setFont(font);
    QApplication::setPalette(paletteOf(colors));
    qApp->setStyleSheet(styleSheet(colors, textSize));
}

const Colors& colors() {
    return QGuiApplication::palette().color(QPalette::Window) == Dark.surface ? Dark : Light;
}

QFont captionFont(QFont base) {
    base.setPixelSize(std::max(base.pixelSize(), MinTextSize) - 2);
    return base;
}

QFont strongFont(QFont base) {
    base.setWeight(QFont::DemiBold);
    return base;
}

QFont codeFont(const QFont& base) {
    QFont font = base;
    font.setFamilies({u"monospace"_s, EmojiFamily});
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(std::max(base.pixelSize(), MinTextSize) - 1);
    return font;
}

} // namespace sotto::gui::theme
