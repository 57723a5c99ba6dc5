#pragma once

#include "client/voice/phone.h"

namespace sotto::gui {

/// Holds the phone for the core's thread and repeats its signals. Both threads share it, so either end can be
/// connected without knowing whether the other still exists.
class PhoneLine : public QObject {
    Q_OBJECT

public:
    /// Only the core's thread touches it.
    std::optional<voice::Phone> phone;

Q_SIGNALS:
    void openCallsChanged(const QList<sotto::voice::OpenCall>& calls);
    void missed(const QString& conversation, const QString& caller);
    void statusChanged(const sotto::voice::CallStatus& status);
    void ended(const sotto::voice::CallEnd& end);
};

} // namespace sotto::gui
