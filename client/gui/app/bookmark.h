#pragma once

#include "client/gui/state/core_thread.h"

#include <QTimer>

namespace sotto::gui {

/// Keeps the reader's place in the profile: soon after it changes, so that it outlasts a crash, and when this
/// is destroyed.
class Bookmark : public QObject {
    Q_OBJECT

public:
    /// `stored` is what the profile holds now.
    Bookmark(CoreThread& core, const Place& stored);
    ~Bookmark() override;

    void moveTo(const Place& place);

private:
    void save();

    CoreThread& m_core;
    Place m_stored;
    Place m_place;
    QTimer m_saveSoon;
};

} // namespace sotto::gui
