#pragma once

// What each kind of message is. A kind that is missing here does not compile.

#include "client/core/model/types.h"
#include "client/e2ee/message_bodies.h"

namespace sotto::core {

/// Who may send a kind, and so when it is dispatched.
enum class Route : std::uint8_t {
    /// Even someone who is blocked. They are a member of their groups, who must get its messages and may
    /// change it.
    Anyone,
    /// Any account that is not blocked.
    Account,
    /// Another of the user's devices.
    Sibling,
    /// Whoever may write in its conversation, as Admission decides. It is a row if it has a lamport, unless
    /// it amends one.
    Conversation,
};

enum Trait : std::uint8_t {
    /// It is always a row, and one that can be quoted and reacted to.
    Post = 1,
    /// It follows its conversation's timer.
    Expires = 2,
    Editable = 4,
    Deletable = 8,
    /// By Entry::text.
    Searchable = 16,
    /// It acts on a row.
    Amends = 32,
    /// Entry::text is what someone wrote, with links and mentions.
    Prose = 64,
};

struct MessageKind {
    QLatin1StringView type;
    Route route = Route::Conversation;
    /// The row that it shows as. Nothing if it never is one.
    std::optional<EntryKind> entry;
    int traits = 0;
};

// clang-format off
inline constexpr std::array MessageKinds{
    MessageKind{e2ee::TextBody::Type,          Route::Conversation, EntryKind::Text,
                Post | Expires | Editable | Deletable | Searchable | Prose},
    MessageKind{e2ee::FileBody::Type,          Route::Conversation, EntryKind::File,
                Post | Expires | Deletable | Searchable},
    MessageKind{e2ee::PollBody::Type,          Route::Conversation, EntryKind::Poll,
                Post | Expires | Deletable | Searchable},
    MessageKind{e2ee::RequestBody::Type,       Route::Conversation, EntryKind::Request, Searchable | Prose},
    MessageKind{e2ee::ReplyBody::Type,         Route::Conversation, EntryKind::Accepted},
    MessageKind{e2ee::TimerBody::Type,         Route::Conversation, EntryKind::TimerSet},
    MessageKind{e2ee::CallBody::Type,          Route::Conversation, EntryKind::Call},
    MessageKind{e2ee::UnknownBody::Type,       Route::Conversation, EntryKind::Unsupported, Expires | Deletable},
    MessageKind{e2ee::EditBody::Type,          Route::Conversation, {}, Amends},
    MessageKind{e2ee::DeleteBody::Type,        Route::Conversation, EntryKind::Deleted, Amends},
    MessageKind{e2ee::ReactionBody::Type,      Route::Conversation, {}, Amends},
    MessageKind{e2ee::VoteBody::Type,          Route::Conversation, {}, Amends},
    MessageKind{e2ee::PinBody::Type,           Route::Conversation, {}, Amends},

    MessageKind{e2ee::ReceiptBody::Type,       Route::Anyone},
    MessageKind{e2ee::ReminderBody::Type,      Route::Anyone},
    MessageKind{e2ee::ResendBody::Type,        Route::Anyone},
    MessageKind{e2ee::StateQuestionBody::Type, Route::Anyone},
    MessageKind{e2ee::StateBody::Type,         Route::Anyone},
    MessageKind{e2ee::GroupChangesBody::Type,  Route::Anyone},
    MessageKind{e2ee::GroupQuestionBody::Type, Route::Anyone},
    MessageKind{e2ee::RoomKeysBody::Type,      Route::Anyone},
    MessageKind{e2ee::RoomKeyQuestionBody::Type, Route::Anyone},
    MessageKind{e2ee::MovedBody::Type,         Route::Account},
    MessageKind{e2ee::LostBody::Type,          Route::Account},
    MessageKind{e2ee::ReadBody::Type,          Route::Account},
    MessageKind{e2ee::CardBody::Type,          Route::Account},
    MessageKind{e2ee::ContactBody::Type,       Route::Sibling},
    MessageKind{e2ee::GroupJoinBody::Type,     Route::Sibling},
    MessageKind{e2ee::OptionsBody::Type,       Route::Sibling},
    MessageKind{e2ee::ForgetBody::Type,        Route::Sibling},
    MessageKind{e2ee::ClearBody::Type,         Route::Sibling},
    MessageKind{e2ee::PrivacyBody::Type,       Route::Sibling},
    MessageKind{e2ee::DeviceNameBody::Type,    Route::Sibling},
    MessageKind{e2ee::CatchUpBody::Type,       Route::Sibling},
    MessageKind{e2ee::InventoryBody::Type,     Route::Sibling},
    MessageKind{e2ee::RowCopyBody::Type,       Route::Sibling},
    MessageKind{e2ee::AmendmentCopyBody::Type, Route::Sibling},
    MessageKind{e2ee::UndeliveredBody::Type,   Route::Sibling},
};
// clang-format on

template <typename Body>
consteval MessageKind kindOf() {
    constexpr auto Index =
        std::ranges::find_if(MessageKinds,
                             [](const MessageKind& kind) {
                                 return std::string_view(kind.type.data(), kind.type.size()) ==
                                        std::string_view(Body::Type.data(), Body::Type.size());
                             }) -
        MessageKinds.begin();
    static_assert(Index < std::ssize(MessageKinds), "Add this body to MessageKinds.");
    return MessageKinds[Index];
}

MessageKind kindOf(const e2ee::MessageBody& body);
bool has(const e2ee::MessageBody& body, Trait trait);
/// False for an entry that is no message, such as a notice.
bool has(EntryKind entry, Trait trait);

} // namespace sotto::core
