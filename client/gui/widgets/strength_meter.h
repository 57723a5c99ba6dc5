#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>

namespace sotto::gui {

/// Shows how hard the new passphrase in a field is to guess, while it is typed.
class StrengthMeter : public QWidget {
    Q_OBJECT

public:
    explicit StrengthMeter(const QLineEdit& field);

private:
    void rate(const QString& text);

    QLabel* m_word;
    QProgressBar* m_bar;
};

} // namespace sotto::gui
