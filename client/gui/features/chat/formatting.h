#pragma once

#include <QMenu>
#include <QTextEdit>

namespace sotto::gui {

/// Puts markup around what is selected in a composer, which owns it, or takes it off again.
class Formatting : public QObject {
    Q_OBJECT

public:
    explicit Formatting(QTextEdit& composer);

    void addTo(QMenu& menu);
    /// With the keys of each.
    static QList<std::pair<QString, QKeySequence>> list();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void apply(std::size_t style);

    QTextEdit& m_composer;
};

} // namespace sotto::gui
