#pragma once

#include "client/core/api/client.h"
#include "client/voice/call/types.h"
#include "client/voice/sound/audio_device.h"

#include <QObject>

namespace sotto::core {
struct CallSignal;
} // namespace sotto::core

namespace sotto::voice {

class Call;
class OpenCalls;

/// A client's calls: those that ring or go on, and the one that this device is in. It lives on the client's
/// thread. Make it before the session starts, so that it hears what waits in the mailbox.
class Phone : public QObject {
    Q_OBJECT

public:
    /// `client` outlives the phone.
    Phone(const core::Environment& environment, core::Client& client);
    /// Hangs up.
    ~Phone() override;

    /// Joins that conversation's call, or starts one, and leaves any other. Nothing else opens a device.
    /// Fails, and changes nothing, unless the user may write there.
    Result<> join(const QString& conversation, const DeviceFactory& makeDevice,
                  const CallOptions& options = {});
    void decline(const QString& conversation);
    /// Returns once the device is closed.
    void hangUp();

    QList<OpenCall> openCalls() const;

Q_SIGNALS:
    void openCallsChanged(const QList<sotto::voice::OpenCall>& calls);
    void missed(const QString& conversation, const QString& caller);
    void statusChanged(const sotto::voice::CallStatus& status);
    /// Once for each join() that succeeded, when its device is closed.
    void ended(const sotto::voice::CallEnd& end);

private:
    void take(const core::CallSignal& envelope);
    void close(const CallEnd& end);

    core::Environment m_environment;
    core::Client& m_client;
    std::unique_ptr<OpenCalls> m_openCalls;
    std::unique_ptr<Call> m_call;
};

} // namespace sotto::voice
