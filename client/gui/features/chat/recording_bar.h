#pragma once

#include "client/gui/state/workspace.h"
#include "client/gui/widgets/controls.h"
#include "client/hardware/sound_card.h"

namespace sotto::gui {

/// Stands in for the composer while a voice note is recorded, into memory. The microphone is open only while
/// it shows.
class RecordingBar : public QWidget {
    Q_OBJECT

public:
    explicit RecordingBar(Workspace& workspace);

    void start(const QString& to);
    /// Throws the recording away.
    void stop();

Q_SIGNALS:
    void stopped();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void listen();
    void send();
    WallTime length() const;

    Workspace& m_workspace;
    QString m_to;
    std::shared_ptr<hardware::SoundControls> m_controls;
    std::unique_ptr<hardware::SoundCard> m_card;
    std::vector<voice::Sample> m_samples;
    QTimer m_ticks;
    QLabel* m_time;
    QProgressBar* m_level;
};

} // namespace sotto::gui
