#pragma once

#include "client/core/model/transfer.h"

#include <QMap>

namespace sotto::core {

/// The transfers as the user sees them. Every change is announced.
class TransferList {
public:
    explicit TransferList(std::function<void(const Transfer&)> announce) : m_announce(std::move(announce)) {}

    QList<Transfer> all() const { return m_transfers.values(); }
    Transfer at(TransferId id) const { return m_transfers.value(id); }

    /// Adds or replaces it. One that has ended leaves the list.
    void show(const Transfer& transfer) {
        if (transfer.state == Transfer::State::Done || transfer.state == Transfer::State::Abandoned)
            m_transfers.remove(transfer.id);
        else
            m_transfers.insert(transfer.id, transfer);
        m_announce(transfer);
    }

    void setState(TransferId id, Transfer::State state, std::optional<Error> cause = {}) {
        Transfer transfer = at(id);
        transfer.state = state;
        transfer.cause = std::move(cause);
        show(transfer);
    }

    void setProgress(TransferId id, qint64 done) {
        m_transfers[id].done = done;
        setState(id, Transfer::State::Running);
    }

    void complete(Transfer transfer) {
        transfer.state = Transfer::State::Done;
        transfer.done = transfer.size;
        transfer.cause.reset();
        show(transfer);
    }

private:
    std::function<void(const Transfer&)> m_announce;
    QMap<TransferId, Transfer> m_transfers;
};

} // namespace sotto::core
