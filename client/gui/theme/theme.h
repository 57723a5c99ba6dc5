#pragma once

// Every colour and measure of the window. Measures are in logical pixels.

#include <QColor>
#include <QFont>
#include <QSize>

#include <array>

namespace sotto::gui::theme {

inline constexpr int SidebarMinWidth = 260;
inline constexpr int SidebarWidth = 300;
inline constexpr int SidebarMaxWidth = 440;
inline constexpr int ChatMinWidth = 380;
inline constexpr int ThreadMinWidth = 310;
inline constexpr int SidePaneWidth = 358;
inline constexpr QSize WindowSize(1000, 680);
inline constexpr QSize WindowMinSize(ChatMinWidth, 480);
inline constexpr int TopBarHeight = 54;
inline constexpr int FormWidth = 380;
inline constexpr int SheetWidth = 460;

inline constexpr int ListRowHeight = 62;
inline constexpr int ListAvatar = 46;
inline constexpr int BarAvatar = 36;
/// Beside the last bubble of a run, in groups.
inline constexpr int BubbleAvatar = 32;
inline constexpr int ControlHeight = 36;
inline constexpr int IconSize = 20;

inline constexpr int BubbleMaxWidth = 430;
inline constexpr int BubblePaddingX = 11;
inline constexpr int BubblePaddingY = 8;
inline constexpr int BubbleRadius = 16;
/// Of a corner that faces the next bubble of a run.
inline constexpr int BubbleJoinRadius = 5;
inline constexpr int GapInRun = 2;
inline constexpr int GapBetweenRuns = 10;
inline constexpr int PictureMaxSide = 300;
inline constexpr int AlbumWidth = 360;
inline constexpr int TimelineMargin = 16;

inline constexpr int ComposerMinHeight = 36;
inline constexpr int ComposerMaxHeight = 224;

inline constexpr int MinTextSize = 12;
inline constexpr int DefaultTextSize = 14;
inline constexpr int MaxTextSize = 20;

struct Colors {
    QColor surface;
    QColor sidebar;
    /// Incoming bubbles, fields and plain buttons.
    QColor raised;
    QColor hover;
    QColor line;
    /// The edge of a field, and scroll bars.
    QColor outline;
    QColor text;
    QColor muted;

    QColor accent;
    QColor accentHover;
    QColor onAccent;
    QColor onAccentMuted;
    /// The accent as text or an icon, on any background but itself.
    QColor accentText;
    QColor accentSoft;
    /// Behind a quote or a reaction in an outgoing bubble.
    QColor accentInset;

    QColor online;
    QColor danger;
    QColor dangerText;
    QColor warningSoft;
    QColor warningText;
};

using ColorRole = QColor Colors::*;

inline constexpr Colors Light{
    .surface = {0xff, 0xff, 0xff},
    .sidebar = {0xf7, 0xf8, 0xfb},
    .raised = {0xec, 0xee, 0xf4},
    .hover = {0xe3, 0xe6, 0xef},
    .line = {0xe2, 0xe5, 0xec},
    .outline = {0x86, 0x8c, 0x9c},
    .text = {0x17, 0x19, 0x21},
    .muted = {0x5b, 0x62, 0x73},
    .accent = {0x4c, 0x56, 0xd8},
    .accentHover = {0x3f, 0x48, 0xc2},
    .onAccent = {0xff, 0xff, 0xff},
    .onAccentMuted = {0xe4, 0xe7, 0xff},
    .accentText = {0x41, 0x4b, 0xcb},
    .accentSoft = {0xe9, 0xeb, 0xfd},
    .accentInset = {0x3a, 0x42, 0xb3},
    .online = {0x1a, 0x9b, 0x55},
    .danger = {0xb9, 0x2b, 0x35},
    .dangerText = {0xb4, 0x23, 0x2f},
    .warningSoft = {0xff, 0xf3, 0xd6},
    .warningText = {0x75, 0x4a, 0x00},
};

inline constexpr Colors Dark{
    .surface = {0x14, 0x16, 0x1c},
    .sidebar = {0x1b, 0x1d, 0x25},
    .raised = {0x28, 0x2b, 0x37},
    .hover = {0x30, 0x34, 0x42},
    .line = {0x2a, 0x2d, 0x38},
    .outline = {0x6b, 0x72, 0x85},
    .text = {0xec, 0xee, 0xf4},
    .muted = {0x9f, 0xa6, 0xb7},
    .accent = {0x4c, 0x56, 0xd8},
    .accentHover = {0x58, 0x62, 0xe3},
    .onAccent = {0xff, 0xff, 0xff},
    .onAccentMuted = {0xe4, 0xe7, 0xff},
    .accentText = {0xa0, 0xa9, 0xff},
    .accentSoft = {0x23, 0x27, 0x48},
    .accentInset = {0x3a, 0x42, 0xb3},
    .online = {0x3d, 0xc9, 0x7d},
    .danger = {0xa8, 0x2a, 0x34},
    .dangerText = {0xff, 0x8f, 0x96},
    .warningSoft = {0x3a, 0x2e, 0x12},
    .warningText = {0xf5, 0xcd, 0x78},
};

/// Behind initials in Colors::onAccent, in both themes.
inline constexpr std::array<QColor, 8> AvatarColors{{
    {0xc9, 0x3f, 0x4f},
    {0xb8, 0x56, 0x14},
    {0x2b, 0x82, 0x45},
    {0x0e, 0x7f, 0x88},
    {0x1f, 0x74, 0xc4},
    {0x84, 0x4f, 0xd0},
    {0xbb, 0x3d, 0x8e},
    {0x5d, 0x6f, 0x8c},
}};

/// Those that a package carries beside the program.
void addBundledFonts();
/// Gives the whole application these colours and this size of text.
void apply(const Colors& colors, int textSize);
/// The colours that were last applied.
const Colors& colors();

/// `width`, widened for large text.
int widthForText(int width);

QFont captionFont(QFont base);
QFont statusFont(const QFont& base);
QFont strongFont(QFont base);
QFont codeFont(const QFont& base);
/// For emoji alone. Qt 6.4 takes those that the text's font also has, such as the heart, from there, in
/// black.
QFont emojiFont(QFont base);

} // namespace sotto::gui::theme
