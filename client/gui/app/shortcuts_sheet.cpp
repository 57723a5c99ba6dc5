#include "client/gui/app/shortcuts_sheet.h"

#include "client/gui/features/call/call_buttons.h"
#include "client/gui/features/chat/formatting.h"

namespace sotto::gui {

ShortcutsSheet::ShortcutsSheet(QWidget* opener)
    : Sheet(tr("Keyboard shortcuts"), u"shortcutsSheet"_s, opener, Place::Side) {
    body().setSpacing(5);
    addGroup(tr("Getting around"), {{tr("Switch chats"), Qt::CTRL | Qt::Key_K},
                                    {tr("Find people"), Qt::CTRL | Qt::Key_N},
                                    {tr("Previous chat"), Qt::ALT | Qt::Key_Up},
                                    {tr("Next chat"), Qt::ALT | Qt::Key_Down},
                                    {tr("New group"), Qt::CTRL | Qt::Key_G},
                                    {tr("Rooms"), Qt::CTRL | Qt::SHIFT | Qt::Key_R},
                                    {tr("Notes to self"), Qt::CTRL | Qt::SHIFT | Qt::Key_N},
                                    {tr("Mentions and threads"), Qt::CTRL | Qt::Key_T},
                                    {tr("Search all chats"), Qt::CTRL | Qt::SHIFT | Qt::Key_F}});
    addGroup(tr("In a chat"), {{tr("Search this chat"), Qt::CTRL | Qt::Key_F},
                               {tr("Info, while nothing is written"), Qt::CTRL | Qt::Key_I},
                               {tr("Media, files and links"), Qt::CTRL | Qt::SHIFT | Qt::Key_D},
                               {tr("Send files"), Qt::CTRL | Qt::Key_O},
                               {tr("Emoji"), Qt::CTRL | Qt::Key_E},
                               {tr("Record a voice note"), Qt::CTRL | Qt::Key_M},
                               {tr("New line"), Qt::SHIFT | Qt::Key_Return},
                               {tr("Edit your last message"), Qt::Key_Up},
                               {tr("Answer a call"), AnswerKeys},
                               {tr("Mute in a call"), MuteKeys},
                               {tr("Camera in a call"), CameraKeys}});
    addGroup(tr("On a message, after Shift+Tab and the arrows"), {{tr("Open or play"), Qt::Key_Return},
                                                                  {tr("Reply"), Qt::CTRL | Qt::Key_R},
                                                                  {tr("Select"), Qt::Key_Space},
                                                                  {tr("All actions"), Qt::Key_Menu}});
    addGroup(tr("Formatting what is selected"), Formatting::list());
    addGroup(tr("The window"), {{tr("Settings"), Qt::CTRL | Qt::Key_Comma},
                                {tr("Larger text"), Qt::CTRL | Qt::Key_Plus},
                                {tr("Smaller text"), Qt::CTRL | Qt::Key_Minus},
                                {tr("Lock"), LockKeys},
                                {tr("Quit"), QuitKeys}});
}

void ShortcutsSheet::addGroup(const QString& title, const Shortcuts& shortcuts) {
    addHeading(title);
    for (const auto& [action, keys] : shortcuts) {
        QLabel* label = makeLabel(action);
        QLabel* combination = makeLabel(keys.toString(QKeySequence::NativeText), "accent");
        combination->setWordWrap(false);
        label->setFocusPolicy(Qt::TabFocus);
        label->setAccessibleDescription(combination->text());
        QBoxLayout* row = makeRow({label, combination});
        row->setStretch(0, 1);
        body().addLayout(row);
    }
}

} // namespace sotto::gui
