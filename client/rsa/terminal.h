#pragma once

#include "common/base/literals.h"

#include <QElapsedTimer>

#include <optional>

namespace sotto::rsa {

/// `text` with `?` for each control character, which a file name may hold.
QString printable(QString text);

/// One printable() line on standard error.
void printNotice(const QString& line);

/// A bar on standard error that is gone again when this object goes.
class ProgressBar {
public:
    explicit ProgressBar(QString verb);
    Q_DISABLE_COPY_MOVE(ProgressBar)
    ~ProgressBar();

    /// Cheap to call often. Without a `total` it shows the amount alone.
    void show(qint64 done, std::optional<qint64> total);

private:
    QString m_verb;
    QElapsedTimer m_clock;
    std::optional<qint64> m_drawnAtMs;
};

} // namespace sotto::rsa
