#pragma once

#include <concepts>
#include <functional>

namespace sotto::store {

class AmendmentStore;
class AttachmentStore;
class ChannelStore;
class ConversationStore;
class DamageStore;
class DeliveryStore;
class GroupStore;
class MessageStore;
class OutdatedStore;
class PeerStore;
class PeerWriter;
class PrekeyStore;
class Profile;
class ReminderStore;
class RoomStore;
class SearchStore;
class SettingStore;
class ThreadStore;
class TransferStore;

/// What every Transaction is made of.
class TransactionBase {
public:
    /// Runs `action` once the transaction has committed. A rollback drops it.
    void afterCommit(std::function<void()> action) const;

protected:
    explicit TransactionBase(Profile& profile) : m_profile(&profile) {}

    template <typename Store>
    Store open() const;

private:
    Profile* m_profile;
};

/// Shows that a transaction of the profile is open, and is the only way to its stores. Profile::write() and
/// read() hand one to their body, and it must not outlive that.
///
/// A part names the `Stores` that it uses itself, and has no others. It can pass the transaction on to any
/// part.
template <typename... Stores>
class Transaction : public TransactionBase {
    template <typename Store>
    auto get() const {
        static_assert((std::same_as<Store, Stores> || ...), "Add this store to the part's Transaction.");
        return open<Store>();
    }

public:
    template <typename... Others>
    Transaction(Transaction<Others...> other) : TransactionBase(other) {}

    auto amendments() const { return get<AmendmentStore>(); }
    auto attachments() const { return get<AttachmentStore>(); }
    auto channels() const { return get<ChannelStore>(); }
    auto conversations() const { return get<ConversationStore>(); }
    auto damage() const { return get<DamageStore>(); }
    auto deliveries() const { return get<DeliveryStore>(); }
    auto groups() const { return get<GroupStore>(); }
    auto messages() const { return get<MessageStore>(); }
    auto outdated() const { return get<OutdatedStore>(); }
    auto peerWriter() const { return get<PeerWriter>(); }
    auto peers() const { return get<PeerStore>(); }
    auto prekeys() const { return get<PrekeyStore>(); }
    auto reminders() const { return get<ReminderStore>(); }
    auto rooms() const { return get<RoomStore>(); }
    auto search() const { return get<SearchStore>(); }
    auto settings() const { return get<SettingStore>(); }
    auto threads() const { return get<ThreadStore>(); }
    auto transfers() const { return get<TransferStore>(); }

private:
    friend class Profile;
    explicit Transaction(Profile& profile) : TransactionBase(profile) {}
};

} // namespace sotto::store
