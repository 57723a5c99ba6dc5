#pragma once

#include "client/core/net/session.h"

namespace sotto::core {

/// Counts what this device has done online, and has the server remember the count. A server that remembers
/// more shows that the profile has been put back from a copy.
class StepCounter : public QObject {
public:
    using Tx = store::Transaction<store::SettingStore>;

    /// `wentBack` runs in the transaction of the login that shows it.
    StepCounter(Session& session, std::function<void(store::Transaction<>)> wentBack);
    /// The server is told before whatever follows the commit.
    void advance(Tx tx);

private:
    void save(Tx tx, qint64 step);
    qint64 load(Tx tx);

    Session& m_session;
    qint64 m_atLogin = 0;
};

} // namespace sotto::core
