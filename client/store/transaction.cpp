#include "client/store/transaction.h"

#include "client/store/profile.h"

namespace sotto::store {

void TransactionBase::afterCommit(std::function<void()> action) const {
    m_profile->database().afterCommit(std::move(action));
}

template <typename Store>
Store TransactionBase::open() const {
    if constexpr (std::constructible_from<Store, sql::Database&>)
        return Store(m_profile->database());
    else if constexpr (std::constructible_from<Store, sql::Database&, Vault&, WallTime>)
        return {m_profile->database(), m_profile->m_vault, m_profile->m_hiddenUpTo};
    else
        return {m_profile->database(), m_profile->m_vault};
}

template AmendmentStore TransactionBase::open() const;
template AttachmentStore TransactionBase::open() const;
template ChannelStore TransactionBase::open() const;
template ConversationStore TransactionBase::open() const;
template DamageStore TransactionBase::open() const;
template DeliveryStore TransactionBase::open() const;
template GroupStore TransactionBase::open() const;
template MessageStore TransactionBase::open() const;
template OutdatedStore TransactionBase::open() const;
template PeerStore TransactionBase::open() const;
template PeerWriter TransactionBase::open() const;
template PrekeyStore TransactionBase::open() const;
template ReminderStore TransactionBase::open() const;
template RoomStore TransactionBase::open() const;
template SearchStore TransactionBase::open() const;
template ThreadStore TransactionBase::open() const;
template SettingStore TransactionBase::open() const;
template TransferStore TransactionBase::open() const;

} // namespace sotto::store
