#pragma once

#include <QWidget>

namespace sotto::gui {

/// Shows a short text as a QR code, black on white in both themes, as scanners expect.
class QrCode : public QWidget {
public:
    QrCode();

    void setText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// One pixel for each module.
    QImage m_modules;
};

} // namespace sotto::gui
