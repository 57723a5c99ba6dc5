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
    /// Once for each transaction, and only online: steps before the login would hide that it was put back.
    void advance(Tx tx);
    /// Tells the server of committed steps. Call it before a frame that shows what they did.
    void report();

private:
    void save(Tx tx, qint64 step);
    qint64 load(Tx tx);

    Session& m_session;
    qint64 m_committed = 0;
    qint64 m_reported = 0;
};

} // namespace sotto::core
