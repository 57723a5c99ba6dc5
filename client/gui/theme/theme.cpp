#include "client/gui/theme/theme.h"

#include "client/gui/theme/style_sheet.h"
#include "client/platform/desktop/desktop.h"
#include "common/base/literals.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPalette>

namespace sotto::gui::theme {
namespace {

/// The installed family that stands for `wanted`, then colour emoji, ahead of the system's fallbacks that
/// have them in black and white. After a name that is not installed, the emoji font would draw digits and
/// spaces.
QStringList familiesFor(const QString& wanted, QFont::StyleHint hint) {
    QFont font(wanted);
    font.setStyleHint(hint);
    return {QFontInfo(font).family(), platform::emojiFontFamily()};
}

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

void addBundledFonts() {
    for (const QFileInfo& font :
         QDir(QCoreApplication::applicationDirPath() + "/fonts"_L1).entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(font.filePath());
}

void apply(const Colors& colors, int textSize) {
    QFont font;
    // Qt 6.4 cannot turn a font's substitutions off, so it must be one that draws 12x45 and -> as they are
    // typed.
    font.setFamilies(familiesFor(u"Roboto"_s, QFont::SansSerif));
    font.setPixelSize(textSize);
    QApplication::setPalette(paletteOf(colors));
    qApp->setStyleSheet(styleSheet(colors, textSize));
    // Last, because a new style brings back the system's fonts for lists and menus.
    QApplication::setFont(font);
}

const Colors& colors() {
    return QGuiApplication::palette().color(QPalette::Window) == Dark.surface ? Dark : Light;
}

int widthForText(int width) {
    constexpr int Widest = 590;
    return std::max(width, std::min(width * QApplication::font().pixelSize() / DefaultTextSize, Widest));
}

QFont captionFont(QFont base) {
    base.setPixelSize(std::max(base.pixelSize(), MinTextSize) - 2);
    return base;
}

QFont statusFont(const QFont& base) {
    QFont font = captionFont(base);
    font.setPixelSize(font.pixelSize() - 1);
    return font;
}

QFont strongFont(QFont base) {
    base.setWeight(QFont::DemiBold);
    return base;
}

QFont emojiFont(QFont base) {
    base.setFamilies(QStringList{platform::emojiFontFamily()} + base.families());
    return base;
}

QFont codeFont(const QFont& base) {
    QFont font = base;
    font.setFamilies(familiesFor(platform::codeFontFamily(), QFont::Monospace));
    font.setPixelSize(std::max(base.pixelSize(), MinTextSize) - 1);
    return font;
}

} // namespace sotto::gui::theme
