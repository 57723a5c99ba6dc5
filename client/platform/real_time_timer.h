#pragma once

#include <QObject>

#include <chrono>
#include <memory>

namespace sotto::platform {

/// A single-shot timer that also counts the time in which the computer is suspended, as a QTimer does not.
class RealTimeTimer : public QObject {
    Q_OBJECT

public:
    RealTimeTimer();
    ~RealTimeTimer() override;

    /// Zero stops it.
    void start(std::chrono::seconds wait);
    /// timeout() is about to be emitted.
    bool hasRunOut() const;

Q_SIGNALS:
    void timeout();

private:
    struct Native;
    std::unique_ptr<Native> m_native;
};

} // namespace sotto::platform
