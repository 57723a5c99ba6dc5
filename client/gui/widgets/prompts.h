#pragma once

// Short questions to the user. None of them blocks: the answer comes to a callback, or never.

#include "client/core/api/wording.h"
#include "client/gui/widgets/controls.h"
#include "common/base/result.h"

#include <QMenu>

#include <functional>

namespace sotto::gui {

/// Asks before something that cannot be undone. `action` is the text of the button that goes ahead.
void confirm(QWidget* opener, const QString& title, const QString& question, const QString& action,
             const std::function<void()>& confirmed);

/// Asks whether a picture that cannot be cleaned should go with its metadata.
void confirmOriginal(QWidget* opener, const Error& refusal, const std::function<void()>& confirmed);

enum class PathKind : std::uint8_t { ExistingFile, NewFile, Folder };
/// `suggestion` is a new file's name.
void choosePath(QWidget* opener, PathKind kind, const QString& title,
                const std::function<void(const QString&)>& chosen, const QString& suggestion = {});

void chooseFiles(QWidget* opener, const QString& title,
                 const std::function<void(const QStringList&)>& chosen);

/// Copies a link that lets someone in, and asks the clipboard's history and cloud to leave it out.
void copySecret(const QString& text);

/// It deletes itself when it closes.
QMenu* makeMenu(QWidget* parent, const QString& name);

/// Says in `label` that so many damaged rows were left out, or hides it.
void showSkipped(QLabel* label, qint64 rows);

/// Shows a failure in `label`, or else hides it. True on success.
template <typename T>
bool showOutcome(QLabel* label, const Result<T>& result) {
    showMessage(label, result ? QString() : core::describe(result.error()));
    return static_cast<bool>(result);
}

} // namespace sotto::gui
