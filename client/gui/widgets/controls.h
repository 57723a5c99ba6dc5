#pragma once

// The standard controls. `name` is the object name, and `look` a variant in the style sheet.

#include "client/gui/theme/icons.h"
#include "common/base/literals.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace sotto::gui {

/// These work everywhere, also in a dialog.
inline constexpr QKeyCombination LockKeys(Qt::ControlModifier, Qt::Key_L);
inline constexpr QKeyCombination QuitKeys(Qt::ControlModifier, Qt::Key_Q);
inline constexpr QKeyCombination CloseKeys(Qt::ControlModifier, Qt::Key_W);
inline constexpr QKeyCombination AnswerKeys(Qt::ControlModifier | Qt::ShiftModifier, Qt::Key_A);

/// Wraps its text and never reads it as markup. Every label comes from these.
QLabel* makeLabel(const QString& text, const char* look = "", const QString& name = {});
/// A label of one line that gives way when space is short.
QLabel* makeLineLabel(const char* look, const QString& name);
/// Hidden until showMessage() gives it a text.
QLabel* makeErrorLabel(const QString& name);
/// Hides the label if `text` is empty, and otherwise has screen readers announce it.
void showMessage(QLabel* label, const QString& text);

QPushButton* makeButton(const QString& text, const QString& name, const char* look = "");
QToolButton* makeIconButton(const QIcon& icon, const QString& label, const QString& name,
                            const char* look = "");
QLineEdit* makeField(const QString& label, const QString& name, const QString& placeholder = {});
QLineEdit* makeSecretField(const QString& label, const QString& name);
QCheckBox* makeSwitch(const QString& text, const QString& name, bool on);
/// One of the choices in its parent, of which only one holds.
QPushButton* makeChoice(const QString& text, const QString& name, bool chosen);
QListWidget* makeList(const QString& label, const QString& name, int height);
QProgressBar* makeProgressBar(const QString& name);
QWidget* makeIconView(const QIcon& icon, int size);

/// Gives a container a background or a border.
void setLook(QWidget* widget, const char* look);
/// For a widget that is showing already.
void changeLook(QWidget* widget, const char* look);

/// Lays `widgets` out in a row or a column; a null one is a stretch.
QBoxLayout* makeRow(std::initializer_list<QWidget*> widgets, int spacing = 8);
QBoxLayout* makeColumn(std::initializer_list<QWidget*> widgets, int spacing = 8);

/// Holds `content` in its middle, and scrolls it where the window is too low.
QScrollArea* makeCentredScroller(QWidget* content);

/// Tool tips guess whether their text is markup. This makes one that shows `text` literally.
QString plainToolTip(const QString& text);

} // namespace sotto::gui
