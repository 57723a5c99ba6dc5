#include "client/gui/theme/style_sheet.h"

#include "client/platform/desktop/desktop.h"
#include "common/base/literals.h"

namespace sotto::gui::theme {
namespace {

// The colour of ordinary text is left to the palette: set here, it would make placeholders too faint.
constexpr QLatin1StringView StyleTemplate(R"(
QWidget { font-size: {body}; }
[look="surface"] { background: {surface}; }
[look="scrim"] { background: rgba(8, 9, 14, 55%); }
[look="sheet"] { background: {surface}; border: 1px solid {line}; border-radius: 16px; }
[look="popover"] { background: {surface}; border: 1px solid {outline}; border-radius: 16px; }
[look="hoverBar"] { background: {surface}; border: 1px solid {line}; border-radius: 16px; }
[look="sidebar"] { background: {sidebar}; }
[look="topBar"] { background: {surface}; border-bottom: 1px solid {line}; }
[look="bottomBar"] { border-top: 1px solid {line}; }
[look="sidePane"] { border-left: 1px solid {line}; }
[look="card"] { background: {sidebar}; border: 1px solid {line}; border-radius: 12px; }
[look="banner"] { background: {warningSoft}; }
QSplitter::handle { background: {line}; }
QAbstractScrollArea { background: transparent; border: none; outline: none; }

QLabel[look="title"] { font-size: {title}; font-weight: 600; }
QLabel[look="heading"] { font-size: {heading}; font-weight: 600; }
QLabel[look="strong"] { font-weight: 600; }
QLabel[look="accent"] { color: {accentText}; font-size: {caption}; font-weight: 600; }
QLabel[look="muted"] { color: {muted}; }
QLabel[look="caption"] { color: {muted}; font-size: {caption}; }
QLabel[look="error"] { color: {dangerText}; font-size: {caption}; }
QLabel[look="warning"] { color: {warningText}; }
QLabel[look="badge"] { background: {accent}; color: {onAccent}; font-size: {caption}; font-weight: 600;
                       border-radius: 8px; padding: 1px 4px; min-width: 9px; }
QLabel[look="digits"] { font-family: "{codeFont}"; font-size: {heading}; }
QLabel[look="digits"]:focus { color: {accentText}; }

QPushButton { background: {raised}; border: 2px solid transparent; border-radius: 9px; outline: none;
              padding: 6px 14px; min-height: 20px; font-weight: 600; }
QPushButton:hover { background: {hover}; }
QPushButton:focus, QToolButton:focus { border-color: {accentText}; }
QPushButton[look="primary"] { background: {accent}; color: {onAccent}; }
QPushButton[look="primary"]:hover { background: {accentHover}; }
QPushButton[look="primary"]:focus { border-color: {text}; }
QPushButton[look="quiet"] { background: transparent; color: {accentText}; padding: 2px 8px; }
QPushButton[look="floating"] { background: {accent}; color: {onAccent}; border-radius: 15px; padding: 3px 12px 3px 8px; }
QPushButton[look="floating"]:hover { background: {accentHover}; }
QPushButton[look="floating"]:focus { border-color: {text}; }
QPushButton[look="danger"] { color: {dangerText}; }
QPushButton[look="inBanner"] { background: transparent; color: {warningText}; padding: 3px 8px; }
QPushButton[look="inBanner"]:hover { background: {surface}; }
QPushButton[look="segment"] { background: transparent; color: {muted}; padding: 3px 6px; }
QPushButton[look="segment"]:hover { background: {raised}; }
QPushButton[look="segment"]:checked { background: {accentSoft}; color: {accentText}; }
QPushButton[look="section"] { background: transparent; text-align: left; font-weight: 400; }
QPushButton[look="section"]:hover { background: {raised}; }
QPushButton[look="section"]:checked { background: {accentSoft}; color: {accentText}; font-weight: 600; }
QPushButton:disabled, QPushButton[look="primary"]:disabled, QPushButton[look="danger"]:disabled {
    background: {raised}; color: {outline}; }

QToolButton { background: transparent; border: 2px solid transparent; border-radius: 18px; outline: none; }
QToolButton[look="small"] { border-radius: 14px; }
QToolButton:hover { background: {hover}; }
QToolButton[look="primary"] { background: {accent}; }
QToolButton[look="primary"]:hover { background: {accentHover}; }
QToolButton[look="primary"]:focus { border-color: {text}; }
QToolButton[look="primary"]:disabled { background: {raised}; }
QToolButton[look="floating"] { background: {sidebar}; border: 1px solid {outline}; }
QToolButton[look="floating"]:hover, QToolButton[look="floating"]:focus { background: {hover}; }

QLineEdit { background: {surface}; border: 1px solid {outline}; border-radius: 9px; padding: 7px 9px;
            min-height: 20px; selection-background-color: {accent}; selection-color: {onAccent}; }
QLineEdit:focus { border: 2px solid {accentText}; padding: 6px 8px; }
QLineEdit:disabled { color: {muted}; border-color: {line}; }
QLineEdit[look="search"] { background: {raised}; border: 2px solid transparent; border-radius: 18px;
                           padding: 6px 4px; }
QLineEdit[look="search"]:focus { background: {surface}; border-color: {accentText}; }
QTextEdit { background: {raised}; border-radius: 18px; padding: 0 10px;
            selection-background-color: {accent}; selection-color: {onAccent}; }

QComboBox { background: {surface}; border: 1px solid {outline}; border-radius: 9px; padding: 7px 9px;
            min-height: 20px; }
QComboBox:focus { border: 2px solid {accentText}; padding: 6px 8px; }
QComboBox::drop-down { border: none; width: 28px; }
QComboBox::down-arrow { image: url(:/icons/drop-down.svg); width: 16px; height: 16px; }
QComboBox QAbstractItemView { background: {sidebar}; border: 1px solid {line}; }

QListWidget, QTreeWidget { background: {sidebar}; border: 1px solid {line}; border-radius: 12px; padding: 4px; }
QListWidget::item { padding: 6px; border: 2px solid transparent; border-radius: 8px; }
QListWidget::item:hover, QListView[look="emoji"]::item:hover { background: {raised}; border-radius: 8px; }
QListWidget::item:selected { background: {accentSoft}; color: {accentText}; }
QListWidget::item:focus { border-color: {accentText}; }
QTreeWidget::item { padding: 5px 4px; border: 1px solid transparent; }
QTreeWidget::item:focus { background: {accentSoft}; color: {accentText}; border-radius: 8px; }
QListView[look="emoji"] { font-family: "{emojiFont}"; font-size: 22px; }

QHeaderView::section { background: {raised}; color: {muted}; border: none; padding: 4px 6px; }

QCheckBox { spacing: 10px; outline: none; }
QCheckBox:focus { color: {accentText}; }
QCheckBox:disabled { color: {muted}; }
QCheckBox::indicator, QListWidget::indicator, QTreeWidget::indicator {
    width: 16px; height: 16px; border: 1px solid {outline}; border-radius: 5px; }
QCheckBox::indicator:checked, QListWidget::indicator:checked, QTreeWidget::indicator:checked {
    background: {accent}; border-color: {accent}; image: url(:/icons/tick.svg); }
QTreeWidget::indicator:indeterminate { background: {accent}; border-color: {accent}; image: url(:/icons/some.svg); }
QCheckBox::indicator:checked:disabled { background: {outline}; border-color: {outline}; }
QSlider { min-height: 22px; }
QSlider::groove { height: 4px; background: {hover}; border-radius: 2px; }
QSlider::handle { width: 16px; margin: -6px 0; border-radius: 8px; background: {accent}; }
QSlider::handle:focus { background: {accentText}; }
QProgressBar { background: {raised}; border: none; border-radius: 3px; min-height: 6px; max-height: 6px; }
QProgressBar::chunk { background: {accent}; border-radius: 3px; }
QProgressBar[look="danger"]::chunk { background: {dangerText}; }

QScrollBar:vertical { background: transparent; width: 10px; margin: 2px; }
QScrollBar::handle:vertical { background: {hover}; border-radius: 3px; min-height: 32px; }
QScrollBar:horizontal { background: transparent; height: 10px; margin: 2px; }
QScrollBar::handle:horizontal { background: {hover}; border-radius: 3px; min-width: 32px; }
QScrollBar::handle:vertical:hover { background: {outline}; }
QScrollBar::handle:vertical:disabled { background: transparent; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }

QMenu { background: {sidebar}; border: 1px solid {line}; padding: 5px; }
QMenu::item { padding: 7px 26px 7px 14px; border-radius: 6px; }
QMenu::item:selected { background: {hover}; }
QMenu::item:disabled { color: {muted}; }
QMenu::separator { height: 1px; background: {line}; margin: 4px 8px; }
QToolTip { background: {sidebar}; color: {text}; border: 1px solid {line}; padding: 4px; }
)");

} // namespace

QString styleSheet(const Colors& colors, int textSize) {
    const auto pixels = [textSize](int more) { return u"%1px"_s.arg(textSize + more); };
    const std::initializer_list<std::pair<QLatin1StringView, QString>> values{
        {"{caption}"_L1, pixels(-2)},
        {"{body}"_L1, pixels(0)},
        {"{heading}"_L1, pixels(2)},
        {"{title}"_L1, pixels(8)},
        {"{codeFont}"_L1, platform::codeFontFamily()},
        {"{emojiFont}"_L1, platform::emojiFontFamily()},
        {"{surface}"_L1, colors.surface.name()},
        {"{sidebar}"_L1, colors.sidebar.name()},
        {"{raised}"_L1, colors.raised.name()},
        {"{hover}"_L1, colors.hover.name()},
        {"{line}"_L1, colors.line.name()},
        {"{outline}"_L1, colors.outline.name()},
        {"{text}"_L1, colors.text.name()},
        {"{muted}"_L1, colors.muted.name()},
        {"{accent}"_L1, colors.accent.name()},
        {"{accentHover}"_L1, colors.accentHover.name()},
        {"{onAccent}"_L1, colors.onAccent.name()},
        {"{accentText}"_L1, colors.accentText.name()},
        {"{accentSoft}"_L1, colors.accentSoft.name()},
        {"{dangerText}"_L1, colors.dangerText.name()},
        {"{warningSoft}"_L1, colors.warningSoft.name()},
        {"{warningText}"_L1, colors.warningText.name()},
    };
    QString sheet = StyleTemplate;
    for (const auto& [name, value] : values)
        sheet.replace(name, value);
    return sheet;
}

} // namespace sotto::gui::theme
